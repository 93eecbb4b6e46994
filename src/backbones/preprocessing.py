"""How a checkpoint wants its images."""

from dataclasses import dataclass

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

    def scaled(self, images: Images, row: int, keep: bool = False) -> np.ndarray:
        side = max(int(self.size / self.crop), self.size)
        return images.scaled(row, side, self.interpolation, keep)

    def tensor(self, images: list[np.ndarray]) -> torch.Tensor:
        """The images' centres, normalised: [rows, 3, size, size], stored channels-last."""
        pixels = torch.from_numpy(np.stack([centre(image, self.size) for image in images]))
        mean, std = 255 * torch.tensor(self.mean), 255 * torch.tensor(self.std)
        return pixels.float().sub_(mean).div_(std).permute(0, 3, 1, 2)
