"""Many rows are fitted through a few, as in Rudi et al., "Less is More" (2015): Nystrom's way."""

import numpy as np

from ...data.rows import Rows
from ..shared.base import BaseModel, Lesson
from ..shared.features import BLOCK, chunks, squared_distances
from ..shared.penalty import best_penalty, inner_folds
from . import Settings

TRIAL_ROWS = 800  # held-out rows that are enough to choose a penalty by
JITTER = 1e-3  # outweighs the rounding of a single-precision kernel


class Model(BaseModel[Settings]):
    streams = True

    def learn(self, lesson: Lesson) -> None:
        rows, bias = lesson.rows, lesson.codes.mean(axis=0)
        y = lesson.codes - bias
        chosen = np.random.default_rng(lesson.seed).permutation(len(rows))[: self.settings.block]
        points = self.features(rows.take(chosen))
        kernel = self._kernel(points, points)
        penalty = self.settings.penalty or _choose_penalty(kernel, y[chosen], lesson.groups[chosen])
        if len(chosen) == len(rows):
            duals = _solve(kernel, y[chosen], penalty)
        else:
            gram, pull = penalty * kernel.astype(float), np.zeros((len(points), y.shape[1]))
            for part, block in zip(chunks(len(rows), BLOCK), rows.blocks(BLOCK), strict=True):
                across = self._kernel(self.features(block), points).astype(float)
                gram += across.T @ across
                pull += across.T @ y[part]
            duals = _solve(gram, pull, JITTER * penalty)
        self.weights = {"points": points, "duals": duals, "bias": bias}

    def outputs(self, rows: Rows) -> np.ndarray:
        x, points, duals = self.features(rows), self.weights["points"], self.weights["duals"]
        parts = [self._kernel(x[part], points) @ duals for part in chunks(len(x), 512)]
        return np.asarray(np.concatenate(parts) + self.weights["bias"])

    def _kernel(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return np.asarray(np.exp(-self.settings.sharpness * squared_distances(a, b)))


def _choose_penalty(kernel: np.ndarray, y: np.ndarray, groups: np.ndarray) -> float:
    folds = inner_folds(groups)[: -(-4 * TRIAL_ROWS // len(y))]
    splits = [(kernel[~h][:, ~h], kernel[h][:, ~h], y[~h], y[h]) for h in folds]

    def error(penalty: float) -> float:
        return sum(
            float(((across @ _solve(within, known, penalty) - held) ** 2).sum())
            for within, across, known, held in splits
        )

    return best_penalty(error)


def _solve(kernel: np.ndarray, y: np.ndarray, penalty: float) -> np.ndarray:
    from scipy.linalg import cho_factor, cho_solve  # slow to import; predicting does without it

    penalised = kernel.astype(float)
    penalised[np.diag_indices(len(kernel))] += penalty
    factor = cho_factor(penalised.T, overwrite_a=True, check_finite=False)
    return np.asarray(cho_solve(factor, y, check_finite=False), dtype=np.float32)
