"""A competition's run as it was in a commit, in a DVC experiment, or is in the workspace."""

import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from dvc.api import DVCFileSystem
from dvc.exceptions import DvcException
from ruamel.yaml import YAML

from ..validation.blending import read_answers, read_oof
from ..validation.truth import Truth
from ..workspace.errors import InputError
from ..workspace.files import read_manifest
from ..workspace.paths import Paths

FILES = {
    "train": ["manifest.json", "labels.parquet"],
    "ensemble": ["manifest.json", "oof.parquet", "answers.parquet"],
}


@dataclass(frozen=True)
class Run:
    truth: Truth  # of the rows that were scored
    answers: np.ndarray
    params: dict[str, Any]  # that it was made with, by their dotted names


def load_run(name: str, revision: str) -> Run:
    if revision == "workspace":
        return _read(Path(), name)
    paths = [Path("artifacts", name, folder, file) for folder in FILES for file in FILES[folder]]
    try:
        files = DVCFileSystem(".", rev=revision)
        files.ls("/")
    except DvcException:
        raise InputError(
            f"There is no revision '{revision}'. Give a commit, an experiment that `dvc exp list` "
            "shows, or `workspace`."
        ) from None
    if not files.exists("/dvc.lock") or f"ensemble@{name}:" not in files.read_text("/dvc.lock"):
        raise InputError(
            f"{revision} has no run of {name}. Give a commit that was made after `dvc repro`."
        )
    with tempfile.TemporaryDirectory() as scratch:
        for path in (Path("dvc.lock"), *paths):
            (scratch / path).parent.mkdir(parents=True, exist_ok=True)
            try:
                (scratch / path).write_bytes(files.read_bytes(f"/{path.as_posix()}"))
            except (OSError, DvcException):
                raise InputError(
                    f"{path} of {revision} is not in DVC's cache. Get it with `dvc fetch "
                    "--all-commits` or `dvc exp pull`, or run that revision again."
                ) from None
        return _read(Path(scratch), name)


def _read(root: Path, name: str) -> Run:
    paths = Paths(name)
    members = read_manifest(root / paths.ensemble)["members"]
    truth, ids = Truth.load(root / paths.train), read_oof(root / paths.ensemble).index
    stages = YAML(typ="safe").load(root / "dvc.lock")["stages"].values()
    entries = {
        k: v for each in stages for k, v in each.get("params", {}).get("params.yaml", {}).items()
    }
    own = {
        key: entry
        for key, entry in entries.items()
        if key in (f"competitions.{name}", f"ensembles.{name}", *(f"models.{m}" for m in members))
        or (entry.get("competition") == name and not key.startswith("models."))
    }
    params = pd.json_normalize(own).astype(object).iloc[0].to_dict()
    truth = truth.take(pd.Index(truth.ids).get_indexer(ids))
    return Run(truth, read_answers(root / paths.ensemble), params)
