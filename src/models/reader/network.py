"""A U-Net (Ronneberger et al., 2015) that finds atoms, and two heads that read its features.

Points are x and y in pixels. Each comes with its owner, the number of its image in the batch.
"""

from copy import deepcopy
from typing import Any, Self

import torch
from torch import Tensor, nn
from torch.nn.functional import interpolate, max_pool2d
from torch.nn.utils import fuse_conv_bn_eval

from ...chem.graph import Bond
from ..shared.network import mlp

STRIDE = 4  # pixels to a cell of the features
HYDROGENS = 5
TURNS = 4
KINDS = len(Bond) + 2  # and a wedge and a hash from their wide ends
REVERSED = [0, 1, 2, 3, 4, 7, 8, 5, 6]  # each kind, seen from its other end


def conv(before: int, after: int, size: int = 3, stride: int = 1) -> nn.Sequential:
    """With an even size, a stride of 2 keeps each cell centred on the pixels that it covers."""
    layer = nn.Conv2d(before, after, size, stride, (size - 1) // 2, bias=False)
    return nn.Sequential(layer, nn.BatchNorm2d(after), nn.ReLU(inplace=True))


class Residual(nn.Sequential):
    def forward(self, grid: Tensor) -> Tensor:
        return grid + super().forward(grid)


class Reader(nn.Module):
    def __init__(self, labels: int, width: int, bond: float) -> None:
        super().__init__()
        self.bond, self.sizes = bond, [labels, HYDROGENS, TURNS]
        fine, middle, coarse = width, width * 3 // 2, width * 2
        self.down4 = nn.Sequential(conv(16, fine), Residual(conv(fine, fine)))
        self.down8 = nn.Sequential(conv(fine, middle, 2, 2), Residual(conv(middle, middle)))
        self.down16 = nn.Sequential(
            conv(middle, coarse, 2, 2), Residual(conv(coarse, coarse), conv(coarse, coarse))
        )
        self.narrow16, self.up8 = conv(coarse, middle, 1), Residual(conv(middle, middle))
        self.narrow8, self.up4 = conv(middle, fine, 1), Residual(conv(fine, fine))
        self.centres = nn.Linear(fine, 1)
        nn.init.constant_(self.centres.bias, -4)  # few cells hold an atom
        self.atom_head = mlp([5 * fine, 4 * fine, sum(self.sizes)])
        self.bond_head = mlp([7 * fine + 3, 4 * fine, 2 * fine, KINDS])
        self.to(memory_format=torch.channels_last)

    def forward(self, ink: Tensor) -> tuple[Tensor, Tensor]:
        """From [images, height, width]: features, channels last, and logits of atoms' centres."""
        cells = nn.functional.pixel_unshuffle(ink[:, None], STRIDE)
        at4 = self.down4(cells.contiguous(memory_format=torch.channels_last))
        at8 = self.down8(at4)
        at8 = self.up8(at8 + interpolate(self.narrow16(self.down16(at8)), scale_factor=2))
        at4 = self.up4(at4 + interpolate(self.narrow8(at8), scale_factor=2))
        features = at4.permute(0, 2, 3, 1)
        return features, self.centres(features)[..., 0].float()

    def folded(self) -> Self:
        """A copy on the CPU to read with, whose batch norms are part of the convolutions."""
        copy = deepcopy(self).cpu().eval()
        for block in list(copy.modules()):
            if isinstance(block, nn.Sequential) and isinstance(block[0], nn.Conv2d):
                norm: Any = block[1]
                block[0], block[1] = fuse_conv_bn_eval(block[0], norm), nn.Identity()
        return copy

    def atoms(self, features: Tensor, owners: Tensor, points: Tensor) -> list[Tensor]:
        """Logits of each atom's label, of its hydrogens, and of how its letters are turned."""
        cross = points.new_tensor([[0, 0], [-1, 0], [1, 0], [0, -1], [0, 1]]) * self.bond / 3
        seen = sample(features, owners, points[:, None] + cross)
        return list(_padded(self.atom_head, seen).split(self.sizes, dim=1))

    def bonds(self, features: Tensor, owners: Tensor, ends: Tensor) -> Tensor:
        """Logits of the kind of bond between [pairs, 2, 2] ends."""
        line = ends[:, 1] - ends[:, 0]
        steps = torch.linspace(0, 1, 7, device=ends.device)[:, None]
        seen = sample(features, owners, ends[:, :1] + steps * line[:, None])
        shape = torch.cat([line, 3 * (line.norm(dim=1, keepdim=True) - self.bond)], 1) / self.bond
        return _padded(self.bond_head, torch.cat([seen, shape.to(seen.dtype)], dim=1))


def _padded(head: nn.Module, rows: Tensor) -> Tensor:
    """Kernels are compiled and kept for each number of rows, so there had best be few."""
    logits: Tensor = head(nn.functional.pad(rows, (0, 0, 0, -len(rows) % 64)))
    return logits[: len(rows)].float()


def sample(features: Tensor, owners: Tensor, points: Tensor) -> Tensor:
    """The features at [things, points, 2], interpolated, and joined for each thing."""
    _, height, width, channels = features.shape
    cells = (points / STRIDE - 0.5).clamp(min=0).minimum(points.new_tensor([width, height]) - 1.01)
    corners = cells.long()[..., None, :] + owners.new_tensor([[0, 0], [1, 0], [0, 1], [1, 1]])
    weights = (1 - (corners - cells[..., None, :]).abs()).prod(dim=-1)
    numbers = (owners[:, None, None] * height + corners[..., 1]) * width + corners[..., 0]
    table = features.reshape(-1, channels)
    near = table.index_select(0, numbers.flatten()).view(*numbers.shape, channels)
    return (near * weights[..., None].to(near.dtype)).sum(dim=2).flatten(1)


def peaks(logits: Tensor, most: int) -> tuple[Tensor, Tensor]:
    """The owners and points of what may be atoms, placed between the cells by a parabola."""
    heat = nn.functional.logsigmoid(logits)
    found = (heat == max_pool2d(heat, 3, 1, 1)) & (heat > -2.5)
    owners, y, x = found.nonzero()[heat[found].argsort(descending=True, stable=True)[:most]].T
    wide = nn.functional.pad(heat, (1, 1, 1, 1), mode="replicate")
    before = torch.stack([wide[owners, y + 1, x], wide[owners, y, x + 1]], dim=1)
    after = torch.stack([wide[owners, y + 1, x + 2], wide[owners, y + 2, x + 1]], dim=1)
    bend = 2 * heat[owners, y, x][:, None] - before - after
    return owners, (
        torch.stack([x, y], dim=1) + 0.5 + (after - before) / (2 * bend + 1e-6)
    ) * STRIDE
