"""Scores of strings."""

import Levenshtein
import numpy as np


def levenshtein(truth: np.ndarray, answers: np.ndarray) -> float:
    """The mean number of characters to insert, delete or replace."""
    return float(np.mean([Levenshtein.distance(a, b) for a, b in zip(truth, answers, strict=True)]))
