"""Scores of classes. The truth is class numbers or, for several labels, [rows, labels] flags.

Answers have the truth's form, or are [rows, classes] chances. Averages are named as in
scikit-learn, and `weights` weigh the classes in a `macro` one.
"""

import numpy as np

from .regression import Weights


def accuracy(truth: np.ndarray, answers: np.ndarray) -> float:
    """The share of the rows that are wholly right."""
    return float((truth == answers).reshape(len(truth), -1).all(axis=1).mean())


def f1(
    truth: np.ndarray, answers: np.ndarray, average: str = "macro", weights: Weights = None
) -> float:
    """A `macro` average is over the classes that occur in the truth or in the answers."""
    if truth.ndim == 2:
        axis = int(average == "samples")
        hits, true, said = (flags.sum(axis) for flags in (truth & answers, truth, answers))
    else:
        classes = max(truth.max() + 1, answers.max() + 1, len(weights or ()), 2)
        parts = truth[truth == answers], truth, answers
        hits, true, said = (np.bincount(part, minlength=classes) for part in parts)
        average = "micro" if average == "samples" else average
    if average == "micro":
        return float(2 * hits.sum() / max((true + said).sum(), 1))
    each = 2 * hits / (true + said).clip(1)
    if average in ("binary", "samples"):
        return float(each[-1] if average == "binary" else each.mean())
    return _mean(each, true + said > 0, true if average == "weighted" else weights)


def qwk(truth: np.ndarray, answers: np.ndarray) -> float:
    """Cohen's kappa with quadratic weights, for classes numbered in their order."""
    by_chance = truth.var() + answers.var() + (truth.mean() - answers.mean()) ** 2
    return float(1 - ((truth - answers) ** 2).mean() / by_chance) if by_chance else float("nan")


def mean_average_precision(truth: np.ndarray, rankings: np.ndarray) -> float:
    """MAP@K for [rows, K] guesses: the mean of one over the place of the first right one."""
    places = np.arange(1, rankings.shape[1] + 1)
    return float(((rankings == truth[:, None]) / places).max(axis=1).mean())


def log_loss(
    truth: np.ndarray, chances: np.ndarray, average: str = "macro", weights: Weights = None
) -> float:
    """As on Kaggle: rows are scaled to sum to one, and no chance counts as less than 1e-15.

    With `weights`, it is their mean of each class's own mean loss.
    """
    if truth.ndim == 2:
        losses = -np.log(np.where(truth, chances, 1 - chances).clip(1e-15))
        return float(np.average(losses.mean(axis=0), weights=weights))
    right = chances[np.arange(len(truth)), truth] / chances.sum(axis=1).clip(1e-300)
    losses = -np.log(right.clip(1e-15))
    if weights is None:
        return float(losses.mean())
    totals, counts = (np.bincount(truth, each, len(weights)) for each in (losses, None))
    return _mean(totals / counts.clip(1), counts > 0, weights)


def auc(
    truth: np.ndarray, chances: np.ndarray, average: str = "macro", weights: Weights = None
) -> float:
    """Area under the ROC curve of each class against the rest, over those that have one."""
    if truth.ndim == 1 and chances.shape[1] == 2:
        return _area(truth == 1, chances[:, 1])
    flags = truth if truth.ndim == 2 else truth[:, None] == np.arange(chances.shape[1])
    if average == "micro":
        return _area(flags.ravel(), chances.ravel())
    each = np.array([_area(*pair) for pair in zip(flags.T, chances.T, strict=True)])
    return _mean(each, ~np.isnan(each), flags.sum(axis=0) if average == "weighted" else weights)


def _area(flags: np.ndarray, chances: np.ndarray) -> float:
    positives, negatives = chances[flags], np.sort(chances[~flags])
    if not (len(positives) and len(negatives)):
        return float("nan")
    below = np.searchsorted(negatives, positives, "left")
    below_or_tied = np.searchsorted(negatives, positives, "right")
    return float((below + below_or_tied).mean() / (2 * len(negatives)))


def _mean(each: np.ndarray, counted: np.ndarray, weights: Weights | np.ndarray) -> float:
    shares = (np.ones(len(each)) if weights is None else np.asarray(weights))[counted]
    return float(each[counted] @ shares / shares.sum()) if shares.any() else float("nan")
