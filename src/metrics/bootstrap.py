"""How far a score would move on another sample of the same size."""

from collections.abc import Callable

import numpy as np


def interval(
    score: Callable[[np.ndarray, np.ndarray], float],
    truth: np.ndarray,
    answers: np.ndarray,
    groups: np.ndarray | None = None,
    resamples: int = 500,
    seed: int = 0,
) -> tuple[float, float]:
    """The 95% percentile interval. Rows of one group are drawn together, as they are related."""
    rows = np.arange(len(truth))
    group = rows if groups is None else np.unique(groups, return_inverse=True)[1]
    count = group.max() + 1
    random = np.random.default_rng(seed)
    scores = []
    for _ in range(resamples):
        draws = np.bincount(random.integers(count, size=count), minlength=count)
        sample = np.repeat(rows, draws[group])
        scores.append(score(truth[sample], answers[sample]))
    low, high = np.nanpercentile(scores, [2.5, 97.5])
    return float(low), float(high)
