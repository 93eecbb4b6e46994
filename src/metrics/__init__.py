"""The scorers. Each takes the truth, then the answers, as arrays with a row for each id."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from .bootstrap import interval
from .classification import accuracy, auc, f1, log_loss, qwk
from .regression import mae, r2, r2_each, rmse, rmsle
from .strings import bleu, levenshtein, token_accuracy

__all__ = [
    "METRICS",
    "Metric",
    "accuracy",
    "auc",
    "bleu",
    "f1",
    "interval",
    "levenshtein",
    "log_loss",
    "mae",
    "qwk",
    "r2",
    "r2_each",
    "rmse",
    "rmsle",
    "token_accuracy",
]


@dataclass(frozen=True)
class Metric:
    score: Callable[[np.ndarray, np.ndarray], float]
    answers: Literal["numbers", "labels", "probabilities", "strings"]
    higher_is_better: bool


METRICS = {
    "r2": Metric(r2, "numbers", True),
    "rmse": Metric(rmse, "numbers", False),
    "rmsle": Metric(rmsle, "numbers", False),
    "mae": Metric(mae, "numbers", False),
    "accuracy": Metric(accuracy, "labels", True),
    "f1": Metric(f1, "labels", True),
    "qwk": Metric(qwk, "labels", True),
    "log_loss": Metric(log_loss, "probabilities", False),
    "auc": Metric(auc, "probabilities", True),
    "levenshtein": Metric(levenshtein, "strings", False),
}
