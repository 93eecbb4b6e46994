"""What a task provides.

A label passes through four forms. *Labels* are the truth. A coding turns them into *codes*,
which models fit, and turns models' outputs into *predictions*: numbers, class probabilities
or candidate strings. A blend joins predictions and decides on the *answers* that are scored.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Protocol, Self

import numpy as np
import pandas as pd

from ..data.tables import Table
from ..metrics import METRICS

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
    metric: str
    outputs: list[str]  # the columns of a prediction: targets, or classes

    name: ClassVar[str]
    answers: ClassVar[tuple[str, ...]]  # the kinds of metric that fit
    blend_class: ClassVar[type[Any]]

    @classmethod
    @abstractmethod
    def read(
        cls, metric: str, table: Table, targets: dict[str, str], cells: list[str]
    ) -> tuple[Self, np.ndarray]:
        """The task and its labels, given the sample submission's columns if there is one."""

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
        return METRICS[self.metric].score(labels, answers)

    def stored(self) -> dict[str, Any]:
        return {"name": self.name, "metric": self.metric, "outputs": self.outputs}


class VectorTask(Task):
    """Its codes and outputs are [rows, outputs] floats, which any model of features can fit."""

    @abstractmethod
    def link(self, mean_codes: np.ndarray) -> np.ndarray:
        """The outputs that stand for an average of codes."""

    @abstractmethod
    def derivatives(self, outputs: np.ndarray, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The loss's first and second derivatives by each output."""
