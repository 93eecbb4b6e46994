"""How a checkpoint wants its images."""

from dataclasses import dataclass, replace
from functools import cache
from statistics import fmean
from typing import Self

import numpy as np
import torch

from ..data.images import Images, centre


@dataclass(frozen=True)
class Preprocessing:
    size: int
    crop: float = 1.0  # the share of the shorter side that the centre crop keeps
    interpolation: str = "bicubic"
    mean: tuple[float, ...] = (0.5, 0.5, 0.5)
    std: tuple[float, ...] = (0.25, 0.25, 0.25)
    fit: str = "crop"

    def scaled(self, images: Images, row: int, keep: bool = False) -> np.ndarray:
        side = max(int(self.size / self.crop), self.size) if self.fit == "crop" else self.size
        return images.scaled(row, side, self.interpolation, self.fit, keep)

    def centres(self, images: list[np.ndarray]) -> torch.Tensor:
        return torch.from_numpy(np.stack([centre(image, self.size) for image in images]))

    def normalised(self, pixels: torch.Tensor) -> torch.Tensor:
        """From [rows, height, width, channels] bytes, which are quicker to move to a device."""
        mean, std = _levels(self.mean, pixels.device), _levels(self.std, pixels.device)
        return pixels.float().sub_(mean).div_(std).permute(0, 3, 1, 2)

    def in_grey(self) -> Self:
        return replace(self, mean=(fmean(self.mean),), std=(fmean(self.std),))


@cache  # making a tensor on a GPU waits for all of its work
def _levels(shares: tuple[float, ...], device: torch.device) -> torch.Tensor:
    return 255 * torch.tensor(shares, device=device)
