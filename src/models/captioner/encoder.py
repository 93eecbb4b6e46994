"""An image as a sequence of vectors, one for each cell of a backbone's grid."""

from typing import Any

import torch
from torch import Tensor, nn

from ...sequences.embedding import sinusoids


class GridEncoder(nn.Module):
    def __init__(self, backbone: Any, width: int | None) -> None:
        """With a `width`, for a Transformer, cells get that width, their places and a summary."""
        super().__init__()
        self.backbone = backbone
        channels = backbone.feature_info.channels()[0]
        self.width = width or channels
        self.narrow = nn.Linear(channels, width) if width else None
        self.summarise = nn.Linear(channels, self.width) if width else nn.Identity()
        self.norm = nn.LayerNorm(self.width) if width else nn.Identity()
        self.gain = nn.BatchNorm1d(channels, affine=False) if width else nn.Identity()

    def forward(self, pixels: Tensor) -> tuple[Tensor, Tensor]:
        (grid,) = self.backbone(pixels)
        if getattr(self.backbone, "output_fmt", "NCHW") != "NHWC":
            grid = grid.permute(0, 2, 3, 1)
        memory = grid.flatten(1, 2)  # [rows, cells, channels]
        if self.narrow is not None:
            # Means over the grid differ little between images, until they are standardised.
            summary = self.summarise(self.gain(memory.float().mean(dim=1)))
            cells = self.norm(self.narrow(memory)) + self._places(grid)
            memory = torch.cat([summary[:, None], cells], dim=1)
        return memory, memory.new_ones(memory.shape[:2], dtype=torch.bool)

    def _places(self, grid: Tensor) -> Tensor:
        """[cells, width]: half of each vector says the row, and half the column."""
        axes = [torch.arange(length, device=grid.device) for length in grid.shape[1:3]]
        return sinusoids(torch.cartesian_prod(*axes), self.width // 2).flatten(1)
