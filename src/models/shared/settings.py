"""The settings that kinds of model have in common."""

from typing import ClassVar, Literal, Self

from pydantic import Field, model_validator

from ...training.settings import Augment, Training
from ...workspace.params import Settings

Scale = Literal["auto", "none", "sqrt", "log"]
View = Literal["summary", "layers", "spread", "classes"]


class ModelSettings(Settings):
    competition: str
    """Its key under `competitions`."""
    kind: str
    """A folder of `src/models`."""
    reads: str = Field("train", pattern=r"^(train|embeddings(/[\w-]+)?)$")
    """`train`, one embedding as `embeddings/KEY`, or `embeddings` for several."""
    embeddings: list[str] = []
    """With `reads: embeddings`, the keys of those to join."""
    views: list[View] = Field(["summary"], min_length=1)
    """Of each embedding: the final vector, three layers' means or spreads, or the logits."""
    columns: list[str] = []
    """Feature columns, as patterns such as `SOIL_*`. Each pattern's columns weigh the same."""
    column_weight: float = Field(0.5, gt=0)
    """How much the columns count beside the embeddings."""
    transform: Scale | dict[str, Scale] = "auto"
    """The scale that regression trains on, for all targets or for each."""
    folds: int | None = Field(None, ge=1)
    """Train on the first few folds only. By default, on all."""
    seed: int = Field(0, ge=0)
    """Decides first weights, row order and augmentation."""

    needs_images: ClassVar[bool] = False
    tasks: ClassVar[tuple[str, ...]] = ("regression", "classification")

    @property
    def embedding_keys(self) -> list[str]:
        return [self.reads.partition("/")[2]] if "/" in self.reads else self.embeddings

    @property
    def backbones(self) -> list[str]:
        """The pretrained weights that training starts from."""
        return []

    @model_validator(mode="after")
    def _has_inputs(self) -> Self:
        if (self.reads == "embeddings") != bool(self.embeddings):
            raise ValueError("`reads: embeddings` and a list of `embeddings` go together.")
        if not (self.needs_images or self.columns or self.embedding_keys):
            raise ValueError("it has no input. Give it `columns`, or `reads: embeddings/KEY`.")
        return self


class NetworkSettings(Training, ModelSettings):
    pass


class ImageSettings(NetworkSettings):
    size: int = Field(224, ge=4)
    """The side of the square that the network sees, in pixels."""
    augment: Augment = Augment()
    """What is done to training images."""
    flip: bool = False
    """Test-time augmentation: average the outputs for an image and its mirror image."""

    needs_images = True
