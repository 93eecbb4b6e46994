"""What every model promises: it fits on the rows it is given, predicts rows, saves and loads."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
from safetensors.numpy import load_file, save

from ...data.rows import Rows
from ...tasks import Task
from ...workspace.checkpoints import NOWHERE, Arrays, Checkpoint, joined
from .features import embedded_width, fit_scaler, scale
from .settings import ModelSettings

Watch = Callable[[int, int, float], None]  # told the epoch, how many there are, and its loss
MOST_VALUES = 130_000_000  # of embeddings, that a model holds in memory to learn from


@dataclass(frozen=True)
class Lesson:
    """One fold's training rows, as a kind of model gets them."""

    rows: Rows
    codes: np.ndarray  # standardised targets, one-hot classes, or token numbers
    groups: np.ndarray  # an inner split must keep these together
    seed: int
    watch: Watch
    checkpoint: Checkpoint = NOWHERE  # for a kind that takes long over one fold


class BaseModel[S: ModelSettings](ABC):
    """A kind writes `learn` and `outputs`, and keeps all that it learns in `weights`."""

    streams = False  # whether it learns without holding all rows' features at once

    def __init__(self, settings: S, task: Task) -> None:
        self.settings = settings
        self.task = task
        self.coding: Arrays = {}
        self.scaler: Arrays = {}
        self.weights: Arrays = {}

    @abstractmethod
    def learn(self, lesson: Lesson) -> None: ...

    @abstractmethod
    def outputs(self, rows: Rows) -> np.ndarray:
        """[rows, outputs]: estimates of the codes for regression, logits for classification."""

    def features(self, rows: Rows) -> np.ndarray:
        """The embeddings and columns that the settings name. A row's squares sum to about 1."""
        return scale(rows, self.settings, self.scaler)

    def fit(
        self,
        rows: Rows,
        labels: np.ndarray,
        groups: np.ndarray | None = None,
        seed: int = 0,
        watch: Watch = lambda *_: None,
        checkpoint: Checkpoint = NOWHERE,
    ) -> Self:
        most = MOST_VALUES // max(embedded_width(rows, self.settings), 1)
        if len(rows) > most and not self.streams:
            print(f"To fit in memory, it learns from {most} of the {len(rows)} rows.")
            few = np.sort(np.random.default_rng(seed).permutation(len(rows))[:most])
            rows, labels = rows.take(few), labels[few]
            groups = None if groups is None else groups[few]
        lesson = self.lesson(rows, labels, groups, seed, watch)
        self.learn(replace(lesson, checkpoint=checkpoint))
        return self

    def lesson(
        self,
        rows: Rows,
        labels: np.ndarray,
        groups: np.ndarray | None,
        seed: int,
        watch: Watch = lambda *_: None,
    ) -> Lesson:
        """Learn how labels and inputs are coded, and code the labels."""
        self.coding = self.task.coding(labels, self.settings.label_coding)
        codes = self.task.encode(labels, self.coding)
        self.scaler = self.fit_scaler(rows, codes)
        return Lesson(rows, codes, np.arange(len(rows)) if groups is None else groups, seed, watch)

    def fit_scaler(self, rows: Rows, codes: np.ndarray) -> Arrays:
        return fit_scaler(rows, codes, self.settings)

    @property
    def part(self) -> int:
        """How many rows `outputs` is given at once. They should take seconds, not minutes."""
        return 4096

    def predict(self, rows: Rows, checkpoint: Checkpoint = NOWHERE) -> np.ndarray:
        def make(parts: list[np.ndarray]) -> Iterator[Arrays]:
            for part in parts:
                yield {"": self.task.decode(self.outputs(rows.take(part)), self.coding)}

        return joined(checkpoint.in_parts(len(rows), self.part, make, "Predicting"))[""]

    def exhibits(self, train: Rows, unseen: Rows) -> dict[str, Any]:
        """What the report shows of this model, from its training rows and a few others."""
        return {"galleries": []}

    def explain(self, rows: Rows, folder: Path) -> bool:
        """Write files that show how each row was answered, if this kind can."""
        return False

    def save(self, path: Path) -> None:
        parts = {"coding": self.coding, "scaler": self.scaler, "weights": self.weights}
        flat = {f"{part}/{name}": a for part in parts for name, a in parts[part].items()}
        path.write_bytes(save({name: np.asarray(a, order="C") for name, a in flat.items()}))

    def load(self, path: Path) -> Self:
        parts: dict[str, Arrays] = defaultdict(dict)
        for key, array in load_file(path).items():
            part, _, name = key.partition("/")
            parts[part][name] = array
        self.coding, self.scaler, self.weights = parts["coding"], parts["scaler"], parts["weights"]
        return self
