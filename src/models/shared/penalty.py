"""Choosing a ridge penalty by splitting the training rows alone."""

from collections.abc import Callable
from functools import cache

import numpy as np

PENALTIES = np.logspace(-2.5, 3, 12)


def inner_folds(groups: np.ndarray, count: int = 4) -> list[np.ndarray]:
    """Masks of held-out rows. Copies of a row stay together, or no penalty would seem best."""
    part = np.unique(groups, return_inverse=True)[1] % count
    return [part == each for each in np.unique(part)]


def best_penalty(error: Callable[[float], float]) -> float:
    """Walk downhill from the middle. The held-out error has one dip, and each try is a fit."""
    at = cache(lambda index: error(float(PENALTIES[index])))
    index = 4
    for step in (1, -1):
        while 0 <= index + step < len(PENALTIES) and at(index + step) < at(index):
            index += step
    return float(PENALTIES[index])
