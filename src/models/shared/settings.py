"""The settings that kinds of model have in common."""

from collections.abc import Mapping
from typing import ClassVar, Literal, Self

from pydantic import Field, PositiveInt, model_validator

from ...backbones.settings import Fit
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
    ranks: bool = False
    """Replace each number in the columns by its rank on a bell curve, which tames long tails."""
    transform: Scale | dict[str, Scale] = "auto"
    """The scale that regression trains on, for all targets or for each."""
    folds: int | None = Field(None, ge=1)
    """Train on the first few folds only. By default, on all."""
    seed: int = Field(0, ge=0)
    """Decides first weights, row order and augmentation."""

    needs_images: ClassVar[bool] = False
    tasks: ClassVar[tuple[str, ...]] = ("regression", "classification", "multilabel")
    curve_rows: ClassVar[int] = 2000  # held-out rows that the curve is scored on, at most
    shared: ClassVar[bool] = False  # whether several processes train it together
    unused: ClassVar[tuple[str, ...]] = ()  # inherited settings that mean nothing to a kind

    @property
    def embedding_keys(self) -> list[str]:
        folder, _, key = self.reads.partition("/")
        return [key] if key and folder == "embeddings" else self.embeddings

    @property
    def drawings_key(self) -> str | None:
        folder, _, key = self.reads.partition("/")
        return key if folder == "drawings" else None

    @property
    def learns_from_train(self) -> bool:
        return True

    @property
    def label_coding(self) -> str | Mapping[str, str]:
        return self.transform

    @property
    def backbones(self) -> list[str]:
        """The pretrained weights that training starts from."""
        return []

    @model_validator(mode="after")
    def _has_inputs(self) -> Self:
        for name in self.unused:
            if getattr(self, name) != type(self).model_fields[name].default:
                raise ValueError(f"a {self.kind} has no use for `{name}`. Delete it.")
        if (self.reads == "embeddings") != bool(self.embeddings):
            raise ValueError("`reads: embeddings` and a list of `embeddings` go together.")
        if not (self.needs_images or self.columns or self.embedding_keys):
            raise ValueError("it has no input. Give it `columns`, or `reads: embeddings/KEY`.")
        return self


class NetworkSettings(Training, ModelSettings):
    shared = True


class ImageSettings(NetworkSettings):
    size: int = Field(224, ge=4)
    """The side of the square that the network sees, in pixels."""
    fit: Fit = "crop"
    """How an image becomes that square: its centre is cut out, or it is padded or squashed."""
    augment: Augment = Augment()
    """What is done to training images."""
    flip: bool = False
    """Test-time augmentation: average the outputs for an image and its mirror image."""
    compile: bool = False
    """On CUDA, train through `torch.compile`. That takes a minute, and so pays in long runs."""

    needs_images = True


class WriterSettings(NetworkSettings):
    tokens: Literal["auto", "characters", "words"] = "auto"
    """Words lie between spaces. `auto` takes them if there are at most 64 different ones."""
    width: PositiveInt = 128
    """The length of a token's vector."""
    depth: PositiveInt = 2
    """Layers of the decoder, and of a text's encoder."""
    heads: PositiveInt = 4
    """Attention heads in a layer."""
    feed_forward: PositiveInt = 256
    """The width of a layer's MLP."""
    dropout: float = Field(0.0, ge=0, lt=1)
    """Within the layers."""
    hints: bool = True
    """Beside its position, tell a token its neighbours, its word's number and its place in it."""
    forcing: tuple[float, float] | None = None
    """Teacher forcing falls from 1 to 0 between these shares of the steps. By default, never."""
    beams: PositiveInt = 1
    """The width of the beam search. With 1, decoding is greedy."""
    samples: int = Field(0, ge=0)
    """Random strings to add to the candidates. They let an unsure model hedge."""

    tasks = ("sequence",)
    curve_rows = 100
    unused: ClassVar[tuple[str, ...]] = (
        "embeddings",
        "views",
        "column_weight",
        "ranks",
        "transform",
        "mixup",
    )

    @property
    def label_coding(self) -> str:
        return self.tokens

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        if self.width % self.heads or self.width % 2:
            raise ValueError("make `width` even, and a multiple of `heads`.")
        if self.forcing and not 0 <= self.forcing[0] < self.forcing[1]:
            raise ValueError("`forcing` is two rising shares of the steps, such as [0.05, 0.3].")
        return self
