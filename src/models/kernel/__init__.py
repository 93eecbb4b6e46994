"""Ridge regression under a Gaussian kernel: the strongest head on a few thousand embeddings."""

from pydantic import Field

from ..shared.settings import ModelSettings


class Settings(ModelSettings):
    penalty: float | None = Field(None, gt=0)
    """The ridge penalty. By default it is chosen within each fold's training rows."""
    sharpness: float = Field(0.25, gt=0)
    """How fast likeness falls with squared distance. Near 0, the model is linear."""
    block: int = Field(4000, ge=10)
    """Rows are compared with at most this many of them, so time grows only as the rows do."""
