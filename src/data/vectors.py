"""Embeddings in a safetensors file, written and read a few rows at a time."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np

from ..workspace.checkpoints import Arrays


@dataclass(frozen=True)
class Vectors:
    """Some rows of a stored half-precision matrix. `np.asarray` reads them."""

    path: Path
    offset: int
    whole: tuple[int, int]
    rows: np.ndarray

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), self.whole[1]

    def __getitem__(self, rows: np.ndarray) -> Self:
        return replace(self, rows=self.rows[rows])

    def __array__(self, dtype: Any = None, copy: Any = None) -> np.ndarray:
        stored = np.memmap(self.path, "<f2", "r", self.offset, self.whole)
        return np.asarray(stored[self.rows], dtype)


def write_views(path: Path, count: int, parts: Iterable[Arrays]) -> None:
    """From stretches of the `count` rows, in order."""
    path.write_bytes(_header({}, count))
    done = 0
    for part in parts:
        if not done:
            path.write_bytes(_header(part, count))
        with path.open("r+b") as file:
            for name, view in read_views(path).items():
                file.seek(view.offset + 2 * done * view.whole[1])
                file.write(part[name].astype("<f2").tobytes())
        done += len(part[name])


def read_views(path: Path) -> dict[str, Vectors]:
    with path.open("rb") as file:
        size = int.from_bytes(file.read(8), "little")
        header = json.loads(file.read(size))
    return {
        name: Vectors(path, 8 + size + at["data_offsets"][0], (rows, width), np.arange(rows))
        for name, at in header.items()
        for rows, width in [at["shape"]]
    }


def _header(views: Arrays, count: int) -> bytes:
    entries, end = {}, 0
    for name, view in sorted(views.items()):
        start, end = end, end + 2 * count * view.shape[1]
        entries[name] = {
            "dtype": "F16",
            "shape": [count, view.shape[1]],
            "data_offsets": [start, end],
        }
    text = json.dumps(entries).encode()
    text += b" " * (-len(text) % 8)
    return len(text).to_bytes(8, "little") + text
