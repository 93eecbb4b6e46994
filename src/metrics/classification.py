"""Scores of classes. The truth is class numbers; answers are those, or [rows, classes] chances."""

import numpy as np


def accuracy(truth: np.ndarray, answers: np.ndarray) -> float:
    return float((truth == answers).mean())


def f1(truth: np.ndarray, answers: np.ndarray) -> float:
    """Macro F1 over the classes that occur in the truth or in the answers."""
    classes = max(truth.max(), answers.max()) + 1
    hits = np.bincount(truth[truth == answers], minlength=classes)
    mentions = np.bincount(np.concatenate([truth, answers]))
    return float((2 * hits[mentions > 0] / mentions[mentions > 0]).mean())


def qwk(truth: np.ndarray, answers: np.ndarray) -> float:
    """Cohen's kappa with quadratic weights, for classes numbered in their order."""
    by_chance = truth.var() + answers.var() + (truth.mean() - answers.mean()) ** 2
    return float(1 - ((truth - answers) ** 2).mean() / by_chance) if by_chance else float("nan")


def log_loss(truth: np.ndarray, chances: np.ndarray) -> float:
    """As on Kaggle: rows are scaled to sum to one, and no chance counts as less than 1e-15."""
    right = chances[np.arange(len(truth)), truth] / chances.sum(axis=1).clip(1e-300)
    return float(-np.log(right.clip(1e-15)).mean())


def auc(truth: np.ndarray, chances: np.ndarray) -> float:
    """Area under the ROC curve of each class against the rest, averaged over those that occur."""
    present = np.unique(truth)
    if len(present) < 2:
        return float("nan")
    scored = present[1:] if chances.shape[1] == 2 else present
    return float(np.mean([_area(chances[truth == c, c], chances[truth != c, c]) for c in scored]))


def _area(positives: np.ndarray, negatives: np.ndarray) -> float:
    negatives = np.sort(negatives)
    below = np.searchsorted(negatives, positives, "left")
    below_or_tied = np.searchsorted(negatives, positives, "right")
    return float((below + below_or_tied).mean() / (2 * len(negatives)))
