"""Dosovitskiy et al., "An Image is Worth 16x16 Words" (2020), arXiv:2010.11929.

The stem is from Xiao et al., "Early Convolutions Help Transformers See Better" (2021).
Parameters have timm's names, so that its checkpoints load as they are.
Shapes: B images, T tokens, W the width, H heads.
"""

import torch
from torch import Tensor, nn


class Patches(nn.Module):
    """Cuts an image into patches and turns each into a token."""

    def __init__(self, patch: int, width: int, stem: bool) -> None:
        super().__init__()
        # A convolution whose stride is its size applies one linear map to each patch.
        self.proj = _stem(patch, width) if stem else nn.Conv2d(3, width, patch, stride=patch)

    def forward(self, pixels: Tensor) -> Tensor:
        grid: Tensor = self.proj(pixels)  # [B, W, size / patch, size / patch]
        return grid.flatten(2).transpose(1, 2)  # [B, patches, W]


def _stem(patch: int, width: int) -> nn.Sequential:
    """Halve the image until a pixel stands for a patch, and double the channels each time."""
    layers: list[nn.Module] = []
    before = 3
    for remaining in reversed(range(patch.bit_length() - 1)):
        after = max(width >> remaining, 16)
        layers += [nn.Conv2d(before, after, 3, 2, 1, bias=False), nn.BatchNorm2d(after), nn.ReLU()]
        before = after
    return nn.Sequential(*layers, nn.Conv2d(before, width, 1))


class Attention(nn.Module):
    """Each token asks a question (q), offers a label (k), and hands over content (v)."""

    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.qkv = nn.Linear(width, 3 * width)
        self.softmax = nn.Softmax(dim=-1)
        self.proj = nn.Linear(width, width)

    def forward(self, x: Tensor) -> Tensor:
        batch, tokens, width = x.shape
        split = self.qkv(x).view(batch, tokens, 3, self.heads, width // self.heads)
        q, k, v = split.permute(2, 0, 3, 1, 4)  # each [B, H, T, W / H]
        attention = self.softmax(q * q.shape[-1] ** -0.5 @ k.mT)  # [B, H, T, T]
        mixed: Tensor = self.proj((attention @ v).transpose(1, 2).reshape(batch, tokens, width))
        return mixed


class Mlp(nn.Module):
    def __init__(self, width: int, dropout: float) -> None:
        super().__init__()
        self.fc1 = nn.Linear(width, 4 * width)
        self.fc2 = nn.Linear(4 * width, width)
        self.drop = nn.Dropout(dropout)

    def forward(self, x: Tensor) -> Tensor:
        out: Tensor = self.drop(self.fc2(self.drop(nn.functional.gelu(self.fc1(x)))))
        return out


class Block(nn.Module):
    """Tokens talk to each other, then each thinks alone. Both steps add to what was there."""

    def __init__(self, width: int, heads: int, dropout: float) -> None:
        super().__init__()
        self.norm1 = nn.LayerNorm(width, eps=1e-6)
        self.attn = Attention(width, heads)
        self.norm2 = nn.LayerNorm(width, eps=1e-6)
        self.mlp = Mlp(width, dropout)

    def forward(self, x: Tensor) -> Tensor:
        x = x + self.attn(self.norm1(x))
        x = x + self.mlp(self.norm2(x))
        return x


class VisionTransformer(nn.Module):
    def __init__(
        self,
        outputs: int,
        size: int = 224,
        patch: int = 16,
        width: int = 768,
        depth: int = 12,
        heads: int = 12,
        stem: bool = False,
        dropout: float = 0.0,
    ) -> None:
        super().__init__()
        self.patch_embed = Patches(patch, width, stem)
        self.cls_token = nn.Parameter(torch.zeros(1, 1, width))
        self.pos_embed = nn.Parameter(0.02 * torch.randn(1, (size // patch) ** 2 + 1, width))
        self.drop = nn.Dropout(dropout)
        self.blocks = nn.Sequential(*(Block(width, heads, dropout) for _ in range(depth)))
        self.norm = nn.LayerNorm(width, eps=1e-6)
        self.head = nn.Linear(width, outputs)

    def forward(self, pixels: Tensor) -> Tensor:
        x = self.patch_embed(pixels)
        # The class token belongs to no patch. It gathers what the head needs to know.
        x = torch.cat([self.cls_token.expand(len(x), -1, -1), x], dim=1)  # [B, T, W]
        x = self.blocks(self.drop(x + self.pos_embed))
        logits: Tensor = self.head(self.norm(x[:, 0]))  # [B, outputs]
        return logits
