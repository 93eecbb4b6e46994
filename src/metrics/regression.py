"""Scores of numbers, shaped [rows, targets]. Each is the mean of the targets' own scores."""

import numpy as np


def r2_each(truth: np.ndarray, answers: np.ndarray) -> np.ndarray:
    """R2 of each target. A constant target scores 1 if it is met exactly, and otherwise 0."""
    error = ((truth - answers) ** 2).sum(axis=0)
    spread = ((truth - truth.mean(axis=0)) ** 2).sum(axis=0)
    return np.where(spread > 0, 1 - error / np.where(spread > 0, spread, 1), error == 0)


def r2(truth: np.ndarray, answers: np.ndarray) -> float:
    return float(r2_each(truth, answers).mean())


def rmse(truth: np.ndarray, answers: np.ndarray) -> float:
    return float(np.sqrt(((truth - answers) ** 2).mean(axis=0)).mean())


def rmsle(truth: np.ndarray, answers: np.ndarray) -> float:
    return rmse(np.log1p(truth), np.log1p(answers))


def mae(truth: np.ndarray, answers: np.ndarray) -> float:
    return float(np.abs(truth - answers).mean())
