"""All that the stages left of one competition."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..data.rows import load_rows
from ..data.thumbnails import thumbnail
from ..validation.blending import read_answers, read_oof
from ..validation.truth import Truth
from ..workspace.files import read_manifest
from ..workspace.paths import Paths
from .blocks import Gallery, Picture


class Results:
    def __init__(self, paths: Paths, root: Path) -> None:
        self.paths, self.truth = paths, Truth.load(paths.train)
        self.task, self.rows = self.truth.task, load_rows(paths.train, root)
        self.members: list[str] = read_manifest(paths.ensemble)["members"]
        self.notes: list[str] = read_manifest(paths.test)["notes"]
        self.exhibits = {m: _json(paths.models / m / "exhibits.json") for m in self.members}
        self.metrics = {m: _json(paths.metrics(m)) for m in (*self.members, "ensemble")}

        # The rest is of the rows that the ensemble was scored on.
        oof = read_oof(paths.ensemble)
        self.scored = pd.Index(self.truth.ids).get_indexer(oof.index)
        self.ids, self.labels = self.truth.ids[self.scored], self.truth.labels[self.scored]
        self.predictions, self.answers = oof.to_numpy(), read_answers(paths.ensemble)

    def picture(self, row: int, caption: str, mark: str = "", side: int = 160) -> Picture:
        """Of a training row."""
        return Picture(thumbnail(self.rows.pictures.open(row, side), side), caption, mark)

    def galleries(self, topic: str) -> list[Gallery]:
        return [
            Gallery(
                f"{name}: {each['title']}",
                [Picture(*pair) for pair in each["pictures"]],
                each["wide"],
            )
            for name, exhibits in self.exhibits.items()
            for each in exhibits["galleries"]
            if each["topic"] == topic
        ]


def spread(rows: np.ndarray, count: int) -> list[int]:
    """A few of these, by chance but always the same."""
    return list(np.random.default_rng(0).permutation(rows)[:count].tolist())


def _json(path: Path) -> dict[str, Any]:
    return dict(json.loads(path.read_text(encoding="utf-8")))
