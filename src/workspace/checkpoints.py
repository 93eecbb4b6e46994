"""What a stage has done so far, kept so that a stopped run goes on to the same bytes."""

import hashlib
import json
import math
import os
import shutil
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from importlib.metadata import distributions
from pathlib import Path
from typing import Any, Self

import numpy as np
from safetensors.numpy import load, save

from . import ranks
from .errors import InputError
from .files import staged
from .paths import CHECKPOINTS
from .progress import progress

Arrays = dict[str, np.ndarray]  # of numbers, or of objects that JSON can hold
Maker = Callable[[list[np.ndarray]], Iterable[Arrays]]
LIBRARIES = ("lightgbm", "numpy", "pillow", "rdkit", "timm", "torch")
STRETCH = 10  # seconds between saves of rows that are worked out in parts
SHORT = 30  # seconds; a longer stage's checkpoint stays until DVC has recorded the outputs
FINISHED = "finished"


@dataclass(frozen=True)
class Checkpoint:
    """With several processes, the first keeps everything, and all must recall in step."""

    folder: Path | None = None  # with none, nothing is kept
    seconds: float = math.inf  # between saves of a network in training

    def __truediv__(self, name: str) -> Self:
        return replace(self, folder=self.folder and self.folder / name)

    def keep(self, name: str, arrays: Arrays) -> None:
        if self.folder and ranks.RANK == 0:
            with staged(self.folder / name) as scratch, scratch.open("wb") as file:
                file.write(_encoded(arrays))
                file.flush()
                os.fsync(file.fileno())  # or a power cut could leave the name without the bytes

    def recall(self, name: str) -> Arrays | None:
        path = self.folder / name if self.folder and ranks.RANK == 0 else None
        content = ranks.firsts(path.read_bytes() if path and path.is_file() else None)
        return None if content is None else _decoded(content)

    def forget(self, name: str) -> None:
        if self.folder and ranks.RANK == 0:
            (self.folder / name).unlink(missing_ok=True)

    def once(self, name: str, make: Callable[[], Arrays]) -> Arrays:
        if (arrays := self.recall(name)) is None:
            self.keep(name, arrays := make())
        return arrays

    def in_parts(self, count: int, size: int, make: Maker, title: str) -> Iterator[Arrays]:
        """Arrays with a line for each of `count` rows, in order, a stretch at a time.

        `make` is given this process's parts, of `size` row numbers each, and yields their arrays.
        The parts are the same however many processes there are, and wherever a run was stopped.
        """
        done = 0
        while done < count and (kept := self.recall(f"{done}+{size}")):
            yield kept
            done += _length(kept)
        parts = [np.arange(start, min(start + size, count)) for start in range(done, count, size)]
        own, turns = parts[ranks.RANK :: ranks.COUNT], math.ceil(len(parts) / ranks.COUNT)
        made, fresh, saved = iter(make(own) if own else ()), list[Arrays](), time.monotonic()
        for turn in progress(range(1, turns + 1), title, turns):
            fresh += filter(None, ranks.gathered(next(made, None)))
            if turn == turns or time.monotonic() - saved >= min(self.seconds, STRETCH):
                self.keep(f"{done}+{size}", stretch := joined(fresh))
                yield stretch
                done, fresh, saved = done + _length(stretch), [], time.monotonic()


NOWHERE = Checkpoint()


def joined(parts: Iterable[Arrays]) -> Arrays:
    every = list(parts)
    return {
        name: np.concatenate([part[name] for part in every]) for part in every[:1] for name in part
    }


@contextmanager
def resumable(
    stage: str, inputs: Iterable[Path], facts: Any, seconds: float = math.inf
) -> Iterator[Checkpoint]:
    """A stage's checkpoint. One from other code, `inputs` or `facts` is deleted unread."""
    home, key, start = CHECKPOINTS / stage, _key(inputs, facts), time.monotonic()
    if len(set(ranks.gathered(key))) > 1:
        raise InputError(
            f"At {stage}, the machines differ in params, code, data or packages. "
            "Give them the same commit, the same dvc.lock and the same environment."
        )
    first = ranks.RANK == 0
    if first and home.is_dir():
        for stale in set(home.iterdir()) - {home / key}:
            shutil.rmtree(stale)
        if (home / key).is_dir():
            print(f"{stage} goes on from where it was stopped.")
    yield Checkpoint(home / key, seconds)
    if first and home.is_dir():
        if time.monotonic() - start > SHORT:
            (home / key / FINISHED).touch()
        else:
            shutil.rmtree(home)


def sweep() -> None:
    """Delete the checkpoints of stages that finished before DVC last wrote its lock file."""
    lock = Path("dvc.lock")
    for mark in CHECKPOINTS.glob(f"*/*/{FINISHED}"):
        if lock.exists() and lock.stat().st_mtime_ns >= mark.stat().st_mtime_ns:
            shutil.rmtree(mark.parent.parent)
        else:
            mark.unlink()


def _key(inputs: Iterable[Path], facts: Any) -> str:
    versions = [each.version for name in LIBRARIES for each in distributions(name=name)]
    digest = hashlib.sha256(repr((facts, versions)).encode())
    code = [*Path(__file__).parent.parent.rglob("*.py"), *Path("pipeline").glob("*.py")]
    files = [file for top in inputs for file in (top, *sorted(top.rglob("*"))) if file.is_file()]
    for path in sorted(code) + files:
        with path.open("rb") as file:
            digest.update(path.name.encode() + hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:20]


def _length(arrays: Arrays) -> int:
    return len(next(iter(arrays.values())))


def _encoded(arrays: Arrays) -> bytes:
    numbers = {name: np.asarray(a, order="C") for name, a in arrays.items() if a.dtype != object}
    objects = {name: [a.shape, a.ravel().tolist()] for name, a in arrays.items() if a.dtype == "O"}
    return save(numbers | {"_objects": np.frombuffer(json.dumps(objects).encode(), np.uint8)})


def _decoded(content: bytes) -> Arrays:
    arrays = load(content)
    for name, (shape, items) in json.loads(arrays.pop("_objects").tobytes()).items():
        arrays[name] = np.fromiter(items, object, len(items)).reshape(shape)
    return arrays
