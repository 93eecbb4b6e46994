"""`medalist submit`: send a current and valid submission to Kaggle once, and keep a log."""

import contextlib
import json
import subprocess
import sys
import time
from datetime import UTC, datetime
from pathlib import Path

import pandas as pd

from ..data.competition import Competition
from ..data.submission import Form
from ..data.table_files import read_table
from ..workspace.errors import InputError, some
from ..workspace.files import digests, read_manifest, write_csv
from ..workspace.params import Params
from ..workspace.paths import Paths
from .kaggle_client import Entry, Kaggle
from .locate import current_workspace
from .staleness import refuse_stale

SOURCES = ["params.yaml", "dvc.yaml", "pipeline", "src"]
PAUSE = 5  # seconds between questions about a pending score


def send_submission(name: str, kaggle: str | None, dry_run: bool, wait: int) -> None:
    with contextlib.chdir(current_workspace()):
        competition, paths = Params().read("competitions", name, Competition), Paths(name)
        refuse_stale(name, "submit")
        rows, metrics = _checked(paths), json.loads(paths.metrics("ensemble").read_text("utf-8"))
        line = {
            "sent": datetime.now(UTC).strftime("%Y-%m-%d %H:%M"),
            "kaggle": kaggle or competition.kaggle or name,
            "commit": _commit([*SOURCES, *competition.own_files]),
            "file": _mark(paths.submission),
            "metric": competition.metric,
            "validated": str(metrics["score"]),
        }
        message = "commit {commit}, validated {metric} {validated}, {file}".format(**line)
        print(f"{paths.submission} is current, and has {rows} valid rows.")
        if dry_run:
            print(f"Would send it to {line['kaggle']} as '{message}'. Nothing was sent.")
            return

        client = Kaggle(line["kaggle"])
        # Kaggle's own list decides, as an earlier try may have arrived though its answer did not.
        if _find(entries := client.entries(), line["file"]):
            print("Kaggle already has this file, so it is not sent again.")
        else:
            client.send(paths.submission, message)
            print(f"Sent it to {line['kaggle']} as '{message}'.")
            _log(paths.log, line, entries)
            entries = _awaited(client, line["file"], wait)
        log = _log(paths.log, line, entries)

    print(log.tail(10).to_string(index=False))
    entry = _find(entries, line["file"])
    if entry and entry.status == "error":
        raise InputError(
            f"Kaggle could not score it: {entry.problem}. Mend that, and send it again."
        )
    if not entry or entry.status == "pending":
        print("The score is pending. Run this again to fetch it, which spends no submission.")


def _checked(paths: Paths) -> int:
    stored, table = Form(**read_manifest(paths.test)["form"]), read_table(paths.submission)
    ids = [line[0] for line in stored.lines] or pd.read_parquet(paths.test / "rows.parquet")["_id"]
    if not len(ids):
        raise InputError(f"{paths.competition} has no test part, so nothing to submit. Add one.")
    if table.columns != stored.header or table.ids(stored.id) != list(ids):
        raise InputError(f"{paths.submission} is not as the sample is. Run `dvc repro --force`.")
    return len(ids)


def _commit(sources: list[str]) -> str:
    def git(*arguments: str) -> str:
        return subprocess.check_output(["git", *arguments], text=True).strip()

    inside = [path for path in sources if not Path(path).is_absolute()]
    if changed := git("status", "--porcelain", "--", *inside).splitlines():
        raise InputError(
            f"No commit has {some(line.split(maxsplit=1)[1] for line in changed)}, so this could "
            "not be built again. Run `git add --all && git commit` first."
        )
    return git("rev-parse", "--short", "HEAD")


def _mark(path: Path) -> str:
    return f"sha256:{digests([str(path)])[str(path)][:12]}"


def _find(entries: list[Entry], mark: str) -> Entry | None:
    return next((entry for entry in entries if mark in entry.message), None)


def _awaited(client: Kaggle, mark: str, seconds: int) -> list[Entry]:
    end = time.monotonic() + seconds
    while True:
        entry = _find(entries := client.entries(), mark)
        if (entry and entry.status != "pending") or time.monotonic() + PAUSE > end:
            return entries
        print("Waiting for the score", file=sys.stderr)
        time.sleep(PAUSE)


def _log(path: Path, line: dict[str, str], entries: list[Entry]) -> pd.DataFrame:
    """Add the line if it is new, and bring all scores up to date."""
    lines = read_table(path).cells.to_dict("records") if path.exists() else []
    if not any((each["kaggle"], each["file"]) == (line["kaggle"], line["file"]) for each in lines):
        lines.append({**line, "public": "", "status": "pending"})
    for each in lines:
        if entry := _find(entries, each["file"]):
            each |= {"public": entry.score, "status": entry.status}
    write_csv(path, log := pd.DataFrame(lines))
    return log
