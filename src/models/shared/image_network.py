"""A network that looks at the images, and at any features beside them."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from itertools import takewhile

import numpy as np
import torch
from torch import Tensor

from ...backbones.preprocessing import Preprocessing
from ...data.rows import Rows
from ...training.course import Course
from ...workspace.threads import in_threads
from .base import Lesson
from .network import Inputs, NetworkModel
from .settings import ImageSettings


class ImageNetwork[S: ImageSettings](NetworkModel[S]):
    """Its network takes pixels, [rows, 3, size, size], and features, [rows, features]."""

    preprocessing: Preprocessing  # set by `build`, as it belongs to the checkpoint

    def inputs(self, rows: Rows, seed: int = 0) -> Inputs:
        features, images, prepare = super().inputs(rows), rows.pictures, self._prepare

        def batch(numbers: np.ndarray, epoch: int | None) -> list[Tensor]:
            pixels = [prepare.scaled(images, row, keep=True) for row in numbers]
            if epoch is not None:
                from ...training.augment import augmented  # slow to import; only training needs it

                seeds: list[tuple[int, ...]] = [(seed, epoch, row) for row in numbers]
                pixels = augmented(pixels, seeds, (prepare.size,) * 2, self.settings.augment)
            return [prepare.centres(pixels), *features(numbers, epoch)]

        return batch

    def ready(self, batch: list[Tensor]) -> list[Tensor]:
        return [self.preprocessing.normalised(batch[0]), *batch[1:]]

    def course(self, lesson: Lesson) -> Course:
        course, images, prepare = super().course(lesson), lesson.rows.pictures, self._prepare
        if self.hardware.forks:  # the loaders share what is decoded before they start
            rows = takewhile(lambda _: images.cache.open, range(len(images)))
            for _ in in_threads(lambda row: prepare.scaled(images, row, keep=True), rows):
                pass
        return course

    def learner(self, batch: list[Tensor]) -> Callable[..., Tensor]:
        """An odd batch would have to be compiled for itself."""
        usual = self.settings.batch % len(batch[0]) == 0 and self.hardware.device.type == "cuda"
        return self._compiled if self.settings.compile and usual else self.network

    def forward(self, *inputs: Tensor) -> Tensor:
        outputs = super().forward(*inputs)
        if self.settings.flip:
            outputs = (outputs + super().forward(inputs[0].flip(3), *inputs[1:])) / 2
        return outputs

    @property
    def _prepare(self) -> Preprocessing:
        return replace(self.preprocessing, fit=self.settings.fit)

    @cached_property
    def _compiled(self) -> Callable[..., Tensor]:
        return torch.compile(self.network, dynamic=False)
