"""One step unit for each class against the rest, with Gallant's pocket for the best weights."""

import numpy as np

from ...data.rows import Rows
from ..shared.base import BaseModel, Lesson
from ..shared.features import chunks
from . import Settings


class Model(BaseModel[Settings]):
    def learn(self, lesson: Lesson) -> None:
        settings, wanted = self.settings, lesson.codes
        pixels = self._pixels(lesson.rows)
        slopes = np.zeros((wanted.shape[1], pixels.shape[1]), dtype=np.float32)
        bias = np.full(wanted.shape[1], settings.bias, dtype=np.float32)
        least = np.inf
        for epoch in range(1, settings.epochs + 1):
            for row in np.random.default_rng([lesson.seed, epoch]).permutation(len(pixels)):
                x = pixels[row] / np.float32(255)
                miss = wanted[row] - (slopes @ x + bias > 0)  # -1, 0 or 1 for each unit
                if miss.any():
                    slopes[miss != 0] += np.outer(settings.rate * miss[miss != 0], x)
                    bias += settings.rate * miss
            sums = _sums(pixels, slopes, bias)
            error = float(((wanted - (sums > 0)) ** 2).mean())
            if error < least:
                # Dividing copies the weights, and puts the sums on a scale that logits can have.
                least, unit = error, sums.std() or 1
                self.weights = {"slopes": slopes / unit, "bias": bias / unit}
            lesson.watch(epoch, settings.epochs, error)
            if error == 0:
                break

    def outputs(self, rows: Rows) -> np.ndarray:
        return _sums(self._pixels(rows), self.weights["slopes"], self.weights["bias"])

    def _pixels(self, rows: Rows) -> np.ndarray:
        """[rows, size * size] bytes."""
        size, images = self.settings.size, rows.pictures
        greys = (images.open(row, size).convert("L") for row in range(len(rows)))
        return np.stack([np.asarray(grey.resize((size, size))).ravel() for grey in greys])


def _sums(pixels: np.ndarray, slopes: np.ndarray, bias: np.ndarray) -> np.ndarray:
    parts = [pixels[part] / np.float32(255) @ slopes.T for part in chunks(len(pixels), 64)]
    return np.asarray(np.concatenate(parts) + bias)
