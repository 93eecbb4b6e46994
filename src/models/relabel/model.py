import numpy as np

from ...data.rows import Rows
from ...tasks.classification import softmax
from ..shared.base import BaseModel, Lesson
from ..shared.features import embedded
from . import Settings


class Model(BaseModel[Settings]):
    def learn(self, lesson: Lesson) -> None:
        counts = lesson.codes.sum(axis=0).clip(1)
        for index, chances in enumerate(self._verdicts(lesson.rows)):
            typical = (chances.T @ lesson.codes / counts) ** self.settings.sharpness
            self.weights[str(index)] = typical / typical.sum(axis=0).clip(1e-300)  # [theirs, ours]

    def outputs(self, rows: Rows) -> np.ndarray:
        votes = [each @ self.weights[str(i)] for i, each in enumerate(self._verdicts(rows))]
        return np.asarray(np.log(np.add(votes, 1e-9)).mean(axis=0))

    def _verdicts(self, rows: Rows) -> list[np.ndarray]:
        return [softmax(logits.astype(float)) for logits in embedded(rows, self.settings)]
