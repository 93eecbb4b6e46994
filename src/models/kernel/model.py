"""Blocks as in Zhang, Duchi and Wainwright, "Divide and Conquer Kernel Ridge Regression" (2013)."""

import numpy as np

from ...data.rows import Rows
from ..shared.base import BaseModel, Lesson
from ..shared.features import chunks, squared_distances
from ..shared.penalty import best_penalty, inner_folds
from . import Settings


class Model(BaseModel[Settings]):
    def learn(self, lesson: Lesson) -> None:
        x, bias = self.features(lesson.rows), lesson.codes.mean(axis=0)
        y = lesson.codes - bias
        shuffled = np.random.default_rng(lesson.seed).permutation(len(x))
        blocks = np.array_split(shuffled, -(-len(x) // self.settings.block))
        penalty, duals = self.settings.penalty, np.empty_like(y)
        for block in blocks:
            kernel = self._kernel(x[block], x[block])
            penalty = penalty or _choose_penalty(kernel, y[block], lesson.groups[block])
            duals[block] = _solve(kernel, y[block], penalty) / len(blocks)
        self.weights = {"points": x, "duals": duals, "bias": bias}

    def outputs(self, rows: Rows) -> np.ndarray:
        x, points, duals = self.features(rows), self.weights["points"], self.weights["duals"]
        parts = [self._kernel(x[part], points) @ duals for part in chunks(len(x), 512)]
        return np.asarray(np.concatenate(parts) + self.weights["bias"])

    def _kernel(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return np.asarray(np.exp(-self.settings.sharpness * squared_distances(a, b)))


def _choose_penalty(kernel: np.ndarray, y: np.ndarray, groups: np.ndarray) -> float:
    splits = [(kernel[~h][:, ~h], kernel[h][:, ~h], y[~h], y[h]) for h in inner_folds(groups)]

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
