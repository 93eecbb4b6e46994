"""An image to a string, by any timm encoder and a GRU or a Transformer: recipe 2."""

from typing import Literal, Self

from pydantic import Field, PositiveFloat, PositiveInt, model_validator

from ...training.settings import Augment
from ..shared.settings import WriterSettings

NO_AUGMENT = Augment(crop=1, flip=0)


class Settings(WriterSettings):
    reads: str = Field("train", pattern=r"^(train|drawings/[\w-]+)$")
    """`train`, or `drawings/KEY` to learn from generated drawings as well."""
    real: bool = True
    """Learn from the competition's rows. If not, it is fitted once and scored on all of them."""
    backbone: str = "resnet18.a1_in1k"
    """A timm model."""
    pretrained: bool = True
    """Start from the checkpoint's weights."""
    stage: int = -1
    """The backbone's stage whose grid is read. An earlier one is finer and cheaper."""
    size: tuple[PositiveInt, PositiveInt] = (224, 224)
    """The height and the width that an image is fitted into and padded to."""
    zoom: PositiveFloat | None = None
    """The most that an image is scaled by, so that a small thing stays small."""
    grey: bool = False
    """Drop the colours."""
    augment: Augment = NO_AUGMENT
    """What is done to training images."""
    scales: list[PositiveFloat] = Field([1.0], min_length=1)
    """Test-time augmentation: the image is read at each of these shares of its size."""
    decoder: Literal["transformer", "gru"] = "transformer"
    """The GRU has additive attention, and no use for `heads`, `feed_forward` and `hints`."""
    output_dropout: float = Field(0.0, ge=0, lt=1)
    """Before the GRU's output layer."""
    counting: float = Field(0.0, ge=0)
    """The weight of a second loss, for how often each token occurs. It trains the encoder early."""
    target: Literal["label", "smiles"] = "label"
    """Write the label as it is, or write an InChI as SMILES, which RDKit converts back."""

    needs_images = True
    unused = (*WriterSettings.unused, "columns")

    @property
    def backbones(self) -> list[str]:
        return [self.backbone] if self.pretrained else []

    @property
    def learns_from_train(self) -> bool:
        return self.real

    @model_validator(mode="after")
    def _has_rows(self) -> Self:
        if self.batch < 2:
            raise ValueError("its batch norms need a `batch` of 2 or more.")
        if not (self.real or self.drawings_key):
            raise ValueError("with `real: false` it needs `reads: drawings/KEY` to learn from.")
        return self
