"""What a task provides.

A label passes through four forms. *Labels* are the truth. A coding turns them into *codes*,
which models fit, and turns models' outputs into *predictions*: numbers, class probabilities
or candidate strings. A blend joins predictions and decides on the *answers* that are scored.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Protocol, Self

import numpy as np
import pandas as pd

from ..data.competition import Competition
from ..data.tables import Table, find_name
from ..workspace.errors import InputError, suggest
from .scoring import Scoring

if TYPE_CHECKING:
    from torch import Tensor

Transform = str | Mapping[str, str]  # the scale to train on, for all targets or for each
Coding = dict[str, np.ndarray]  # what was learned from one fold's labels


class Blend(Protocol):
    """Joins members' predictions, shaped [members, rows, outputs]. A dataclass of plain lists.

    A blend of one member is that member's calibration.
    """

    def join(self, members: np.ndarray) -> np.ndarray: ...

    def decide(self, predictions: np.ndarray) -> np.ndarray: ...

    def shares(self) -> np.ndarray:
        """How much each member counts."""


@dataclass
class Task(ABC):
    scoring: Scoring
    outputs: list[str]  # the columns of a prediction: targets, or classes
    separator: str = " "  # between several labels in one cell

    name: ClassVar[str]
    answers: ClassVar[tuple[str, ...]]  # the kinds of metric that fit
    unfit: ClassVar[tuple[str, ...]] = ()  # metrics of those kinds that do not
    blend_class: ClassVar[type[Any]]

    @property
    def metric(self) -> str:
        return self.scoring.name

    @classmethod
    def read(
        cls, competition: Competition, table: Table, cells: list[str]
    ) -> tuple[Self, np.ndarray]:
        """The task and its labels, given the sample submission's columns if there is one."""
        outputs, labels = cls.read_labels(competition, table, cells)
        scoring = Scoring.named(competition.metric, competition.average)
        scoring = scoring.over(outputs, competition.weights).directed(labels, outputs)
        return cls(scoring, outputs, competition.separator), labels

    @classmethod
    @abstractmethod
    def read_labels(
        cls, competition: Competition, table: Table, cells: list[str]
    ) -> tuple[list[str], np.ndarray]:
        """The outputs' names, and the labels."""

    @abstractmethod
    def read_predictions(self, table: Table) -> np.ndarray:
        """Predictions made elsewhere, from a table whose first column is the id."""

    def strata(self, labels: np.ndarray) -> np.ndarray:
        """What folds spread evenly. By default nothing, so that mending a label moves no row."""
        return np.zeros(len(labels), dtype=int)

    def plausible(self, labels: np.ndarray, reference: np.ndarray) -> np.ndarray:
        """Which rows' labels can be believed, by a rule learned from `reference`."""
        return np.ones(len(labels), dtype=bool)

    def coding(self, labels: np.ndarray, transform: Transform) -> Coding:
        return {}

    @abstractmethod
    def encode(self, labels: np.ndarray, coding: Coding) -> np.ndarray:
        """[rows, outputs] floats, or [rows, tokens] numbers."""

    @abstractmethod
    def decode(self, outputs: np.ndarray, coding: Coding) -> np.ndarray: ...

    @abstractmethod
    def loss(self, outputs: Tensor, codes: Tensor, smoothing: float) -> Tensor: ...

    def pool(self, folds: np.ndarray) -> np.ndarray:
        """The plain mean of the folds' predictions."""
        return np.asarray(folds.mean(axis=0))

    @abstractmethod
    def fit_blend(self, members: np.ndarray, labels: np.ndarray, weighted: bool = True) -> Blend:
        """The blend that serves the metric, or the plain mean."""

    def fit_stack(self, members: np.ndarray, labels: np.ndarray) -> Blend:
        """A blend in which each output may draw on the others, if the task has one."""
        return self.fit_blend(members, labels)

    @abstractmethod
    def details(
        self, labels: np.ndarray, predictions: np.ndarray, answers: np.ndarray
    ) -> dict[str, Any]:
        """What a metrics file holds beside the score."""

    def default_cells(self, targets: dict[str, str]) -> list[str]:
        """The submission's columns where there is no sample."""
        return list(targets)

    @abstractmethod
    def cells(self, names: list[str], predictions: np.ndarray, answers: np.ndarray) -> pd.DataFrame:
        """The submission's columns of these names."""

    def extras(self, predictions: np.ndarray, answers: np.ndarray) -> pd.DataFrame:
        """Columns that `medalist predict` adds to the submission's."""
        return pd.DataFrame(index=range(len(predictions)))

    @abstractmethod
    def describe(self, prediction: np.ndarray, answer: Any) -> list[str]:
        """One row's prediction, as lines for a person."""

    def score(self, labels: np.ndarray, answers: np.ndarray) -> float:
        return self.scoring.score(labels, answers, self.outputs)

    def merit(self, labels: np.ndarray, answers: np.ndarray) -> float:
        """The score, signed so that more is better."""
        return self.score(labels, answers) * (1 if self.scoring.higher_is_better else -1)

    def stored(self) -> dict[str, Any]:
        return {"name": self.name, **asdict(self)}


class VectorTask(Task):
    """Its codes and outputs are [rows, outputs] floats, which any model of features can fit."""

    @abstractmethod
    def link(self, mean_codes: np.ndarray) -> np.ndarray:
        """The outputs that stand for an average of codes."""

    @abstractmethod
    def derivatives(self, outputs: np.ndarray, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The loss's first and second derivatives by each output."""

    def by_name(self, names: list[str], values: np.ndarray) -> pd.DataFrame:
        """The submission's columns, where each is one of the outputs."""
        columns = {}
        for name in names:
            if (output := find_name(name, self.outputs)) is None:
                raise InputError(
                    f"The sample submission has a column '{name}' that is not among the "
                    f"competition's `targets` in params.yaml. {suggest(name, self.outputs)}"
                )
            columns[name] = values[:, self.outputs.index(output)]
        return pd.DataFrame(columns)
