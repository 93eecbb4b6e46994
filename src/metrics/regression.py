"""Scores of numbers, shaped [rows, targets].

The `macro` average is the mean of the targets' own scores, and `micro` is one score of all cells.
Either may weigh the targets.
"""

from collections.abc import Sequence

import numpy as np

Weights = Sequence[float] | None


def r2_each(truth: np.ndarray, answers: np.ndarray) -> np.ndarray:
    """R2 of each target. A constant target scores 1 if it is met exactly, and otherwise 0."""
    return _explained(_squares(truth - answers), _squares(truth - truth.mean(axis=0)))


def r2(
    truth: np.ndarray, answers: np.ndarray, average: str = "macro", weights: Weights = None
) -> float:
    if average == "macro":
        return _mean(r2_each(truth, answers), weights)
    middle = _mean(truth.mean(axis=0), weights)
    error, spread = (_mean(_squares(truth - each), weights) for each in (answers, middle))
    return float(_explained(np.array(error), np.array(spread)))


def rmse(
    truth: np.ndarray, answers: np.ndarray, average: str = "macro", weights: Weights = None
) -> float:
    errors = _squares(truth - answers)
    return _mean(errors**0.5, weights) if average == "macro" else _mean(errors, weights) ** 0.5


def rmsle(
    truth: np.ndarray, answers: np.ndarray, average: str = "macro", weights: Weights = None
) -> float:
    return rmse(np.log1p(truth), np.log1p(answers), average, weights)


def mae(
    truth: np.ndarray, answers: np.ndarray, average: str = "macro", weights: Weights = None
) -> float:
    """Its two averages are equal."""
    return _mean(np.abs(truth - answers).mean(axis=0), weights)


def _squares(differences: np.ndarray) -> np.ndarray:
    return np.asarray((differences**2).mean(axis=0))


def _mean(each: np.ndarray, weights: Weights) -> float:
    return float(np.average(each, weights=weights))


def _explained(error: np.ndarray, spread: np.ndarray) -> np.ndarray:
    return np.where(spread > 0, 1 - error / np.where(spread > 0, spread, 1), error == 0)
