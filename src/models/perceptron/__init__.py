"""Rosenblatt's perceptron on grey pixels: recipe 4."""

from typing import Self

from pydantic import Field, PositiveInt, model_validator

from ..shared.settings import ModelSettings


class Settings(ModelSettings):
    size: PositiveInt = 200
    """Images are squashed to a square of this side."""
    epochs: PositiveInt = 20
    """Passes over the training rows, at most."""
    rate: float = Field(0.1, gt=0)
    """The size of a correction."""
    bias: float = 0.01
    """The first bias. The weights start at zero."""

    needs_images = True
    tasks = ("classification",)

    @model_validator(mode="after")
    def _sees_pixels_alone(self) -> Self:
        if self.columns or self.embedding_keys:
            raise ValueError("the perceptron sees pixels alone. For features, use `kind: linear`.")
        return self
