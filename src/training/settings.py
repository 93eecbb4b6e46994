"""How a network is trained."""

from typing import Literal

from pydantic import Field

from ..workspace.params import Settings


class Training(Settings):
    epochs: int = Field(10, ge=1)
    """Passes over the training rows."""
    batch: int = Field(32, ge=1)
    """Rows in a step."""
    pieces: int = Field(1, ge=1)
    """A batch goes through the network in this many pieces, to save memory."""
    optimizer: Literal["adamw", "adam", "sgd", "muon"] = "adamw"
    """`adam` and `sgd` add the weight decay to the gradient; the others keep it apart."""
    rate: float = Field(1e-3, gt=0)
    """The learning rate at its peak."""
    momentum: float = Field(0.9, ge=0, lt=1)
    """SGD's momentum, or Adam's first beta."""
    weight_decay: float = Field(0.05, ge=0)
    """On matrices only, not on biases and norms."""
    schedule: Literal["cosine", "linear", "constant"] = "cosine"
    """How the rate falls after the warm-up."""
    warmup: float = Field(0.1, ge=0, lt=1)
    """The share of the steps in which the rate rises."""
    clip: float | None = Field(None, gt=0)
    """The greatest norm of a gradient."""
    layer_decay: float = Field(1.0, gt=0, le=1)
    """Each layer learns at this share of the rate of the one above it."""
    freeze: float = Field(0.0, ge=0, le=1)
    """The share of the layers below the head, from the input on, that does not learn."""
    label_smoothing: float = Field(0.0, ge=0, lt=1)
    """How far the targets are moved towards knowing nothing."""
    mixup: float = Field(0.0, ge=0)
    """Mixup's alpha, or 0 for none."""
    average: float = Field(0.0, ge=0, le=1)
    """Weight averaging: end with the mean of the weights over this last share of the steps."""
    checks: int = Field(5, ge=1)
    """How often the curve is given a validation score. No choice is made from these."""


class Augment(Settings):
    crop: float = Field(0.6, gt=0, le=1)
    """A random crop keeps at least this share of the area. With 1, the centre is taken."""
    stretch: float = Field(1.33, ge=1)
    """The crop's sides differ by up to this factor."""
    flip: float = Field(0.5, ge=0, le=1)
    """The chance of a mirror image."""
    flip_vertical: float = Field(0.0, ge=0, le=1)
    """The chance of an image upside down."""
    rotate: float = Field(0.0, ge=0, le=180)
    """The greatest rotation, in degrees."""
    perspective: float = Field(0.0, ge=0, le=0.5)
    """How far the corners move, as a share of the side."""
    brightness: float = Field(0.0, ge=0, le=1)
    """The greatest change of brightness and of contrast."""
    jpeg: int = Field(100, ge=1, le=100)
    """The lowest JPEG quality that an image is saved at, or 100 for none."""
    chance: float = Field(0.5, ge=0, le=1)
    """The chance of each of rotation, perspective, brightness and JPEG."""
    plain: float = Field(0.0, ge=0, le=1)
    """The chance that an image is left as it is."""
