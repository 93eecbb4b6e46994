"""An entry under `embeddings` in params.yaml."""

from typing import Literal

from pydantic import Field

from ..workspace.params import Settings

Fit = Literal["crop", "pad", "squash"]


class Embedding(Settings):
    competition: str
    """Its key under `competitions`."""
    backbone: str
    """A pretrained timm model, such as `vit_small_patch14_dinov2.lvd142m`."""
    size: int = Field(224, ge=16)
    """The side of the square that the backbone sees, in pixels."""
    fit: Fit = "crop"
    """How an image becomes that square: its centre is cut out, or it is padded or squashed."""
    flip: bool = False
    """Average with the mirror image's vectors, in twice the time."""
