"""A network and all that it is to learn from."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from torch import Tensor, nn

from .device import Hardware
from .settings import Training

Layers = list[list[nn.Parameter]]  # from the input to the head
Loss = Callable[[list[Tensor], int, int], Tensor]  # of a batch, at this step of so many
POOL = 8  # batches that are sorted by length together


@dataclass(frozen=True)
class Course:
    network: nn.Module
    layers: Layers
    batch: Callable[[np.ndarray, int], list[Tensor]]  # of these rows in this epoch
    loss: Loss
    lengths: np.ndarray  # of each row; a batch holds similar ones, to spare padding
    terms: np.ndarray  # how many of the terms that the loss averages each row has
    settings: Training
    hardware: Hardware
    seed: int

    @property
    def per_epoch(self) -> int:
        # One batch takes in the odd rows, because a batch of one row would upset batch norms.
        return max(1, round(len(self.lengths) / self.settings.batch))

    def plan(self, epoch: int) -> list[np.ndarray]:
        """The rows of each batch. They depend on the seed and the epoch alone."""
        random, size = np.random.default_rng([self.seed, epoch]), self.settings.batch
        order = random.permutation(len(self.lengths))
        pool = np.arange(len(order)) // (POOL * size)
        order = order[np.lexsort((self.lengths[order], pool))]
        batches = np.split(order, np.arange(1, self.per_epoch) * size)
        return [batches[index] for index in random.permutation(len(batches))]
