"""A network that looks at the images, and at any features beside them."""

from dataclasses import replace
from typing import TypeVar

import numpy as np
from torch import Tensor

from ...backbones.preprocessing import Preprocessing
from ...data.rows import Rows
from .network import Inputs, NetworkModel
from .settings import ImageSettings

S = TypeVar("S", bound=ImageSettings)


class ImageNetwork(NetworkModel[S]):
    """Its network takes pixels, [rows, 3, size, size], and features, [rows, features]."""

    preprocessing: Preprocessing  # set by `build`, as it belongs to the checkpoint

    def inputs(self, rows: Rows, seed: int = 0) -> Inputs:
        features, images = super().inputs(rows), rows.pictures
        prepare = replace(self.preprocessing, fit=self.settings.fit)

        def batch(numbers: np.ndarray, epoch: int | None) -> list[Tensor]:
            pixels = [prepare.scaled(images, row, keep=True) for row in numbers]
            if epoch is not None:
                from ...training.augment import augmented  # slow to import; only training needs it

                seeds: list[tuple[int, ...]] = [(seed, epoch, row) for row in numbers]
                pixels = augmented(pixels, seeds, (prepare.size,) * 2, self.settings.augment)
            return [prepare.tensor(pixels), *features(numbers, epoch)]

        return batch

    def forward(self, *inputs: Tensor) -> Tensor:
        outputs = super().forward(*inputs)
        if self.settings.flip:
            outputs = (outputs + super().forward(inputs[0].flip(3), *inputs[1:])) / 2
        return outputs
