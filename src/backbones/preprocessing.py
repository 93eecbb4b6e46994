"""How a checkpoint wants its images."""

from dataclasses import dataclass, replace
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

    def tensor(self, images: list[np.ndarray]) -> torch.Tensor:
        """The images' centres, normalised."""
        return self.normalised([centre(image, self.size) for image in images])

    def normalised(self, images: list[np.ndarray]) -> torch.Tensor:
        """[rows, channels, height, width], stored channels-last."""
        mean, std = 255 * torch.tensor(self.mean), 255 * torch.tensor(self.std)
        return torch.from_numpy(np.stack(images)).float().sub_(mean).div_(std).permute(0, 3, 1, 2)

    def in_grey(self) -> Self:
        return replace(self, mean=(fmean(self.mean),), std=(fmean(self.std),))
