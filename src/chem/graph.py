"""A molecule as it is drawn: labelled points in an image, and the lines between them."""

from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np


class Bond(IntEnum):
    NONE = 0
    SINGLE = 1
    DOUBLE = 2
    TRIPLE = 3
    UNSET = 4  # a double bond whose geometry is not meant
    WEDGE = 5  # these two start at their narrow end
    HASH = 6

    @property
    def order(self) -> int:
        return (0, 1, 2, 3, 2, 1, 1)[self]


@dataclass(frozen=True)
class Graph:
    """Its fields are what JSON can hold, so that it passes between processes and into tables."""

    labels: list[str]  # such as C, N+, 2H or OMe
    hydrogens: list[int]  # on each atom, but for those that are atoms of the graph themselves
    places: list[list[float]]  # x and y, in pixels from the image's top left corner
    bonds: list[list[int]]  # two atoms and a `Bond`

    def moved(self, scale: float) -> "Graph":
        return replace(self, places=(np.array(self.places) * scale).round(2).tolist())

    @property
    def bond_length(self) -> float | None:
        if not self.bonds:
            return None
        ends = np.array(self.places)[np.array(self.bonds)[:, :2]]
        return float(np.median(np.linalg.norm(ends[:, 0] - ends[:, 1], axis=1)))
