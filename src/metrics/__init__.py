"""The scorers. Each takes the truth, then the answers, as arrays with a row for each id."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from .bootstrap import interval
from .classification import accuracy, auc, f1, log_loss, mean_average_precision, qwk
from .regression import mae, r2, r2_each, rmse, rmsle
from .strings import bleu, levenshtein, token_accuracy

__all__ = [
    "METRICS",
    "Answers",
    "Metric",
    "accuracy",
    "auc",
    "bleu",
    "f1",
    "family",
    "interval",
    "levenshtein",
    "log_loss",
    "mae",
    "mean_average_precision",
    "qwk",
    "r2",
    "r2_each",
    "rmse",
    "rmsle",
    "token_accuracy",
]

Answers = Literal["numbers", "labels", "rankings", "probabilities", "strings"]


@dataclass(frozen=True)
class Metric:
    score: Callable[..., float]
    answers: Answers
    higher_is_better: bool
    averages: tuple[str, ...] = ()  # if it has any, `score` also takes an average and weights


METRICS = {
    "r2": Metric(r2, "numbers", True, ("macro", "micro")),
    "rmse": Metric(rmse, "numbers", False, ("macro", "micro")),
    "rmsle": Metric(rmsle, "numbers", False, ("macro", "micro")),
    "mae": Metric(mae, "numbers", False, ("macro", "micro")),
    "accuracy": Metric(accuracy, "labels", True),
    "f1": Metric(f1, "labels", True, ("macro", "micro", "weighted", "binary", "samples")),
    "qwk": Metric(qwk, "labels", True),
    "map@K": Metric(mean_average_precision, "rankings", True),
    "log_loss": Metric(log_loss, "probabilities", False, ("macro",)),
    "auc": Metric(auc, "probabilities", True, ("macro", "micro", "weighted")),
    "levenshtein": Metric(levenshtein, "strings", False),
}


def family(name: str) -> str:
    """A metric's key in `METRICS`: `map@3` is one of `map@K`."""
    return re.sub(r"@[1-9]\d*$", "@K", name)
