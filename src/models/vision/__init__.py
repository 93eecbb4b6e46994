"""Any timm backbone, fine-tuned, with or without columns: recipe 1's vision model."""

from pydantic import Field, PositiveInt

from ..shared.settings import ImageSettings


class Settings(ImageSettings):
    backbone: str
    """A timm model, such as `resnet50.a1_in1k`."""
    pretrained: bool = True
    """Start from the checkpoint's weights."""
    patch_drop: float = Field(0.0, ge=0, lt=1)
    """The share of a ViT's patches that a training step skips, to save as much of its time."""
    image_outputs: PositiveInt | None = None
    """Narrow the backbone's vector to this width before the columns join it."""
    hidden: list[PositiveInt] = []
    """The widths of the head's hidden layers."""

    @property
    def backbones(self) -> list[str]:
        return [self.backbone] if self.pretrained else []
