"""A drawing of a molecule to its InChI: find the atoms and bonds, and let RDKit write the name."""

from pydantic import Field, PositiveFloat

from ..shared.settings import NetworkSettings


class Settings(NetworkSettings):
    reads: str = Field(pattern=r"^drawings/[\w-]+$")
    """`drawings/KEY`. It learns from generated drawings alone, as only they come with graphs."""
    width: int = Field(64, ge=8, multiple_of=8)
    """Channels at a quarter of the resolution. Coarser levels have up to twice as many."""
    crop: int = Field(128, ge=32, multiple_of=16)
    """The side of a training crop, in pixels. An epoch takes one crop of each drawing."""
    bond: float = Field(26, ge=12)
    """Drawings are scaled so that a bond has about this many pixels."""
    sure: float = Field(0.4, ge=0, le=1)
    """A reading of less confidence than this is tried again at the next of `scales`."""
    scales: list[PositiveFloat] = [1.12, 0.92]
    """Further sizes to read an unsure drawing at, as shares of `bond`."""

    needs_images = True
    tasks = ("sequence",)
    curve_rows = 100
    unused = ("embeddings", "views", "columns", "column_weight", "ranks", "transform", "mixup")

    @property
    def label_coding(self) -> str:
        return "characters"

    @property
    def learns_from_train(self) -> bool:
        return False
