"""A page as the reader is shown it: ink on nothing, cropped, scaled and turned."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from PIL import Image, ImageFilter

TOLERANCE = 0.17  # how far from the wanted length a bond may be, as a logarithm
MOST_PIXELS = 2_000_000  # that the network is shown; a larger page is scaled down to it
REACH = 2.3  # atoms may be bonded up to this many typical bonds apart
MARGIN = 12


@dataclass(frozen=True)
class Page:
    ink: Image.Image  # 0 for paper, 255 for ink
    box: tuple[int, int, int, int]  # left, top, right and bottom, in the whole image
    margins: tuple[int, int, int, int]  # around the box
    stroke: float  # the width of a line

    @classmethod
    def of(cls, grey: Image.Image) -> Self | None:
        """None for a blank page. Paper is the commonest tone, be it white, grey or black."""
        counts = np.array(grey.histogram())
        paper = np.searchsorted(counts.cumsum(), counts.sum() / 2)
        away = np.maximum((paper - np.arange(256)) * (1 if paper > 100 else -1), 0)
        contrast = away[counts > 0].max()
        if contrast < 32:
            return None
        ink = grey.point((255 * away / contrast).clip(0, 255).round().astype(int).tolist())
        # Lone specks do not widen the crop.
        box = ink.filter(ImageFilter.BoxBlur(2)).point([0] * 25 + [255] * 231).getbbox()
        if box is None:
            return None
        margins, ink = (*box[:2], grey.width - box[2], grey.height - box[3]), ink.crop(box)
        dark = np.asarray(ink) > 100
        outline = np.count_nonzero(dark[1:] ^ dark[:-1]) + np.count_nonzero(
            dark[:, 1:] ^ dark[:, :-1]
        )
        return cls(ink, box, margins, 2.6 * int(dark.sum()) / max(int(outline), 1))

    @property
    def guessed_bond(self) -> float:
        """From the lines' width alone. It is near enough to find atoms, which tell it exactly."""
        return float(27 * max(self.stroke, 1) ** 0.8)

    @property
    def thin(self) -> bool:
        """Whether a line could fall between the pixels."""
        return self.stroke < 1.6

    def limited(self, scale: float) -> float:
        return float(min(scale, (MOST_PIXELS / (self.ink.width * self.ink.height)) ** 0.5))

    def shown(self, scale: float, turn: int) -> np.ndarray:
        """Padded to few shapes, as kernels are compiled for each."""
        size = [max(round(length * scale), 1) for length in self.ink.size]
        ink = np.asarray(self.ink.resize((size[0], size[1]), Image.Resampling.BILINEAR))
        ink = np.pad(ink, [(MARGIN, MARGIN + -(n + 2 * MARGIN) % 32) for n in ink.shape])
        return np.rot90(ink, turn).astype(np.float32, order="C") / 255

    def original(
        self, points: np.ndarray, shown: np.ndarray, scale: float, turn: int
    ) -> np.ndarray:
        """Where points of what was shown lie in the whole image."""
        return np.asarray((turned(shown, points, -turn)[1] - MARGIN) / scale + self.box[:2])


def turned(ink: np.ndarray, points: np.ndarray, turn: int) -> tuple[np.ndarray, np.ndarray]:
    """Both, after so many quarter turns to the left."""
    for _ in range(turn % 4):
        points = np.stack([points[:, 1], ink.shape[1] - points[:, 0]], axis=1)
        ink = np.rot90(ink)
    return ink, points


def distances(points: np.ndarray, others: np.ndarray) -> np.ndarray:
    return np.asarray(np.hypot(*(points.T[:, :, None] - others.T[:, None])))


def near_pairs(points: np.ndarray, bond: float) -> np.ndarray:
    """[pairs, 2] numbers of the atoms that may be bonded."""
    return np.argwhere(np.triu(distances(points, points) < REACH * bond, 1))
