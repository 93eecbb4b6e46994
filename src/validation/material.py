"""All that one model of params.yaml learns from, and how its folds split that."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from ..data.competition import Competition
from ..data.drawings import Generated, load_drawings
from ..data.rows import Rows, load_rows
from ..models import ModelSettings, read_settings
from ..workspace.params import Params
from ..workspace.paths import Paths
from .truth import Truth


@dataclass(frozen=True)
class Split:
    fold: int
    rows: Rows  # to train on
    labels: np.ndarray
    groups: np.ndarray
    seed: int
    valid: np.ndarray  # numbers of the competition's rows to score on


@dataclass(frozen=True)
class Material:
    settings: ModelSettings
    rows: Rows
    truth: Truth
    generated: Generated | None = None  # trained on in every fold, never scored

    @classmethod
    def load(cls, params: Params, key: str) -> Self:
        settings = read_settings(params, key)
        root = params.read("competitions", settings.competition, Competition).folder
        paths = Paths(settings.competition)
        truth, rows = Truth.load(paths.train), load_rows(paths.train, root)
        rows = rows.with_embeddings(paths.embeddings, settings.embedding_keys)
        drawings = settings.drawings_key
        return cls(
            settings, rows, truth, load_drawings(paths.drawings / drawings) if drawings else None
        )

    @property
    def _drawn(self) -> bool:
        return bool(self.generated and self.generated.of_labels)

    @property
    def folds(self) -> list[int]:
        wanted = self.settings.folds if self.settings.learns_from_train and not self._drawn else 1
        return list(range(self.truth.folds.max() + 1))[:wanted]

    def splits(self) -> Iterator[Split]:
        truth, real = self.truth, self.settings.learns_from_train
        for fold in self.folds:
            held = truth.folds == fold if real or self._drawn else truth.folds >= 0
            train = np.flatnonzero(~held & real)
            train = train[truth.task.plausible(truth.labels[train], truth.labels[train])]
            rows, labels, groups = self.rows.take(train), truth.labels[train], truth.groups[train]
            if self.generated:
                more, their_labels, _ = self.generated
                rows, labels = rows.followed_by(more), np.concatenate([labels, their_labels])
                groups = np.concatenate([groups, -1 - np.arange(len(more))])
            seed = int(np.random.SeedSequence([self.settings.seed, fold]).generate_state(1)[0])
            yield Split(fold, rows, labels, groups, seed, np.flatnonzero(held))
