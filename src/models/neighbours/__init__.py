"""A weighted mean of the most alike training rows' labels. It shines where labels recur."""

from pydantic import Field

from ..shared.settings import ModelSettings, Scale


class Settings(ModelSettings):
    neighbours: int = Field(60, ge=1)
    """How many rows are averaged."""
    temperature: float | None = Field(None, gt=0)
    """How fast a row's weight falls with cosine distance. By default, chosen within each fold."""
    transform: Scale | dict[str, Scale] = "none"
    """A mean of raw labels has no bias to undo."""
