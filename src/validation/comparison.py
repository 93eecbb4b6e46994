"""Whether one run's gain over another is more than the luck of the rows."""

from dataclasses import dataclass

import numpy as np

from ..metrics import interval
from .truth import Truth

RESAMPLES = 1000


@dataclass(frozen=True)
class Comparison:
    first: float
    second: float
    low: float  # of the second's score less the first's
    high: float
    higher_is_better: bool

    @property
    def winner(self) -> int | None:
        """0 or 1, if the interval leaves out zero."""
        return int((self.low > 0) == self.higher_is_better) if self.low * self.high > 0 else None


def compare(truth: Truth, first: np.ndarray, second: np.ndarray) -> Comparison:
    """Both runs' answers meet the same resampled rows, so what is hard for both cancels out."""
    task = truth.task

    def difference(labels: np.ndarray, rows: np.ndarray) -> float:
        return task.score(labels, second[rows]) - task.score(labels, first[rows])

    low, high = interval(difference, truth.labels, np.arange(len(first)), truth.groups, RESAMPLES)
    scores = task.score(truth.labels, first), task.score(truth.labels, second)
    return Comparison(*scores, low, high, task.scoring.higher_is_better)
