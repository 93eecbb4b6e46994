"""Kaggle's own client, with its failures turned into messages that say what to do."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import cast

import requests

from ..workspace.errors import InputError

PAGE = 100
SIGN_IN = "Run `kaggle auth login`, or set KAGGLE_API_TOKEN to a token from your Kaggle settings."


@dataclass(frozen=True)
class Entry:
    message: str
    status: str  # pending, complete or error
    score: str
    problem: str


class Kaggle:
    def __init__(self, competition: str) -> None:
        self.competition = check_slug(competition)
        with self._explained(), redirect_stdout(io.StringIO()):  # it prints a page of help
            from kaggle import KaggleApi  # importing it already looks for credentials

            self.api = KaggleApi()
            self.api.args = [each for each in self.api.args if each != "--verbose"]  # prints them
            try:
                self.api.authenticate()
            except SystemExit:
                raise InputError(f"There are no Kaggle credentials here. {SIGN_IN}") from None

    def entries(self) -> list[Entry]:
        found: dict[int, Entry] = {}
        for page in count(1):
            with self._explained():
                listed = self.api.competition_submissions(
                    self.competition, page_number=page, page_size=PAGE
                )
            if not (fresh := [each for each in listed or [] if each.ref not in found]):
                break
            for each in fresh:
                status = each.status.name.lower()
                found[each.ref] = Entry(
                    each.description, status, each.public_score, each.error_description
                )
        return list(found.values())

    def send(self, path: Path, message: str) -> None:
        with self._explained(), redirect_stdout(io.StringIO()):  # it prints signed addresses
            reply = self.api.competition_submit(str(path), message, self.competition, quiet=True)
        if reply.message == self.api.COMPETITION_SUBMIT_UPLOAD_FAILED_MESSAGE:
            raise InputError(f"Uploading {path} failed, and no submission was spent. Try again.")

    def download(self, folder: Path) -> Path:
        with self._explained():
            self.api.competition_download_files(self.competition, str(folder), quiet=False)
        return folder / f"{self.competition}.zip"

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except requests.HTTPError as error:
            raise InputError(self._refusal(cast(requests.Response, error.response))) from None
        except (requests.RequestException, ValueError) as error:
            raise InputError(
                f"Kaggle did not answer ({type(error).__name__}). Run this again once you are "
                "online. A file that it already has is never sent twice."
            ) from None

    def _refusal(self, response: requests.Response) -> str:
        try:
            body = response.json()
            body = body.get("error", body)
        except ValueError:
            body = {}
        code, said = body.get("code", response.status_code), str(body.get("message", ""))[:300]
        page = f"https://www.kaggle.com/competitions/{self.competition}"
        if code == 401:
            return f"Kaggle does not accept these credentials. {SIGN_IN}"
        if re.search("(?i)allowance|daily|per day", said):
            mend = "Today's submissions are used up. Run this again after midnight UTC."
        else:
            mend = {
                403: f"Accept the rules at {page}/rules, and run this again.",
                404: f"Check that {page} is the competition, or give its name with --kaggle.",
            }.get(code, "Mend that or wait, and run this again.")
        return f"Kaggle refused ({code}{said and ': '}{said.rstrip('.')}). {mend}"


def check_slug(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9][\w-]*", name):
        raise InputError(f"'{name}' is no Kaggle name. Give the last part of its page's address.")
    return name
