import numpy as np

from ...data.rows import Rows
from ...tasks import VectorTask
from ..shared.base import BaseModel, Lesson
from ..shared.features import chunks
from . import Settings

TEMPERATURES = (0.005, 0.01, 0.02, 0.04, 0.06, 0.08, 0.11, 0.15, 0.25)
TRIAL_ROWS = 1000


class Model(BaseModel[Settings]):
    task: VectorTask

    def learn(self, lesson: Lesson) -> None:
        points = self._directions(lesson.rows)
        self.weights = {"points": points, "codes": lesson.codes}
        temperature = self.settings.temperature or self._choose_temperature(lesson)
        self.weights["temperature"] = np.array([temperature])

    def outputs(self, rows: Rows) -> np.ndarray:
        x, points = self._directions(rows), self.weights["points"]
        nearest = (self._nearest(x[part] @ points.T) for part in chunks(len(x), 512))
        means = [_average(*each, self.weights["temperature"][0]) for each in nearest]
        return self.task.link(np.concatenate(means))

    def _choose_temperature(self, lesson: Lesson) -> float:
        """Predict some training rows from all that are not of their own group."""
        points, groups = self.weights["points"], lesson.groups
        trial = np.random.default_rng(lesson.seed).permutation(len(points))[:TRIAL_ROWS]
        likeness = points[trial] @ points.T
        likeness[groups[trial, None] == groups] = -1e3
        nearest, wanted = self._nearest(likeness), lesson.codes[trial]
        return min(TEMPERATURES, key=lambda t: ((_average(*nearest, t) - wanted) ** 2).sum())

    def _nearest(self, likeness: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The neighbours' likeness, [rows, k], and their codes, [rows, k, outputs]."""
        count = min(self.settings.neighbours, likeness.shape[1])
        nearest = np.argpartition(likeness, -count, axis=1)[:, -count:]
        return np.take_along_axis(likeness, nearest, axis=1), self.weights["codes"][nearest]

    def _directions(self, rows: Rows) -> np.ndarray:
        # A small constant coordinate lets the angle tell rows apart even with a single column.
        x = np.pad(self.features(rows), ((0, 0), (0, 1)), constant_values=0.25)
        return np.asarray(x / np.linalg.norm(x, axis=1, keepdims=True))


def _average(likeness: np.ndarray, codes: np.ndarray, temperature: float) -> np.ndarray:
    weights = np.exp((likeness - likeness.max(axis=1, keepdims=True)) / temperature)
    return np.asarray(np.einsum("rk,rko->ro", weights / weights.sum(axis=1, keepdims=True), codes))
