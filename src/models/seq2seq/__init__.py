"""An encoder-decoder Transformer from text columns to a string: recipe 5."""

from pydantic import Field

from ..shared.settings import WriterSettings


class Settings(WriterSettings):
    reads: str = Field("train", pattern="^train$")
    """It reads the rows alone."""
    columns: list[str] = Field(["*"], min_length=1)
    """The text columns that it reads, as patterns. Several are joined by tabs."""
