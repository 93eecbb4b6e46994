"""Fitting a few numbers to a metric of which nothing is known but its value."""

from collections.abc import Callable

import numpy as np

SIZES = (1, 0.4, 0.15, 0.05)  # of a step, as shares of the first
PASSES = 3
STRIDES = 8  # in one direction, at most


def climb(
    merit: Callable[[np.ndarray], float], start: np.ndarray, steps: np.ndarray, unsigned: int = 0
) -> np.ndarray:
    """Move one number at a time while that helps. The first `unsigned` stay at 0 or above."""
    point, best = start, merit(start)
    for size in SIZES:
        for _ in range(PASSES):
            before = best
            for move in (*np.diag(size * steps), *np.diag(-size * steps)):
                for _ in range(STRIDES):
                    trial = point + move
                    trial[:unsigned] = trial[:unsigned].clip(0)
                    if not (reached := merit(trial)) > best:
                        break
                    point, best = trial, reached
            if best == before:
                break
    return point
