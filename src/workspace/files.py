"""Writing outputs so that a half-written one never looks finished."""

import hashlib
import json
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import ranks
from .errors import InputError

if TYPE_CHECKING:
    import pandas as pd

FORMAT = 1  # of the folders under artifacts/; a change to them needs a migration


@contextmanager
def staged(path: Path) -> Iterator[Path]:
    """Yield a scratch path that becomes `path` only if the block succeeds."""
    if ranks.LOCAL_RANK:  # the machine's first process writes the same
        with tempfile.TemporaryDirectory() as folder:
            yield Path(folder, path.name)
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(path.name + ".partial")
    _remove(scratch)
    try:
        yield scratch
        if scratch.is_dir():
            _remove(path)
        scratch.replace(path)
    finally:
        _remove(scratch)


@contextmanager
def staged_folder(path: Path) -> Iterator[Path]:
    with staged(path) as scratch:
        scratch.mkdir()
        yield scratch


def write_text(path: Path, text: str) -> None:
    write_parts(path, [text])


def write_parts(path: Path, texts: Iterable[str]) -> None:
    with staged(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        file.writelines(texts)


def write_json(path: Path, content: Any) -> None:
    write_text(path, json.dumps(content, indent=2, ensure_ascii=False) + "\n")


def write_csv(path: Path, table: "pd.DataFrame") -> None:
    write_text(path, table.to_csv(index=False, lineterminator="\n"))


def write_manifest(folder: Path, content: dict[str, Any]) -> None:
    """Describe an artifact folder, under the number of its format."""
    write_json(folder / "manifest.json", {"format": FORMAT, **content})


def read_manifest(folder: Path) -> dict[str, Any]:
    path = folder / "manifest.json"
    if not path.exists():
        raise InputError(f"{folder} has not been built. Run `dvc repro`, or `dvc pull`.")
    content: dict[str, Any] = json.loads(path.read_text(encoding="utf-8"))
    if content.pop("format") > FORMAT:
        raise InputError(f"{folder} was written by a newer Medalist. Upgrade to read it.")
    return content


def digests(paths: Iterable[str]) -> dict[str, Any]:
    """Of files that params.yaml names."""
    found = {}
    for path in paths:
        if not Path(path).is_file():
            raise InputError(f"params.yaml names {path}, which does not exist. Mend the path.")
        with open(path, "rb") as file:
            found[path] = hashlib.file_digest(file, "sha256").hexdigest()
    return found


def stamp(folder: Path) -> str:
    """Of the names, sizes and times of all files in a folder. No file is read."""
    digest, pending = hashlib.sha256(), [str(folder)]
    while pending:
        for entry in sorted(os.scandir(pending.pop()), key=lambda entry: entry.name):
            if entry.name.startswith("."):  # what a file manager leaves
                continue
            if entry.is_dir():
                pending.append(entry.path)
            elif entry.is_file():
                status = entry.stat()
                facts = f"{entry.path} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
                digest.update(os.fsencode(facts))
    return digest.hexdigest()


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
