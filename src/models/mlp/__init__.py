"""A multi-layer perceptron on columns and embeddings: recipe 1's weather and soil models."""

from typing import Literal

from pydantic import Field, PositiveInt

from ..shared.settings import NetworkSettings


class Settings(NetworkSettings):
    hidden: list[PositiveInt] = [128, 128]
    """The widths of the hidden layers. With none, the model is linear."""
    activation: Literal["relu", "gelu"] = "gelu"
    """What follows each hidden layer."""
    dropout: float = Field(0.1, ge=0, lt=1)
    """Before each layer."""

    shared = False  # its steps take less time than exchanging them would
