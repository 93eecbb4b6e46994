"""Our own Vision Transformer: recipe 3. The defaults are the published size, ViT-B/16."""

from typing import Self

from pydantic import Field, PositiveInt, model_validator

from ..shared.settings import ImageSettings


class Settings(ImageSettings):
    patch: PositiveInt = 16
    """The side of a patch, in pixels."""
    width: PositiveInt = 768
    """The length of a token's vector. The MLPs are four times as wide."""
    depth: PositiveInt = 12
    """How many blocks."""
    heads: PositiveInt = 12
    """Attention heads in a block."""
    stem: bool = False
    """Make patches with a stack of small convolutions, which learns from far fewer photos."""
    dropout: float = Field(0.0, ge=0, lt=1)
    """On the embeddings and in the MLPs."""
    weights: str | None = None
    """Start from this timm ViT of the same patch, width, depth and heads."""

    @property
    def backbones(self) -> list[str]:
        return [self.weights] if self.weights else []

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        if self.size % self.patch or self.width % self.heads:
            raise ValueError("make `size` a multiple of `patch`, and `width` one of `heads`.")
        if self.stem and (self.weights or self.patch & (self.patch - 1) or self.patch < 2):
            raise ValueError("a `stem` needs a `patch` that is a power of two, and no `weights`.")
        if self.columns or self.embedding_keys:
            raise ValueError("the ViT sees images alone. To add features, use `kind: vision`.")
        return self
