"""Gradient-boosted trees, grown by LightGBM."""

from pydantic import Field

from ..shared.settings import ModelSettings


class Settings(ModelSettings):
    rounds: int = Field(200, ge=1)
    """Trees for each target or class."""
    patience: int | None = Field(None, ge=1)
    """Grow fewer, if a trial within each fold's training rows gains nothing for this many."""
    rate: float = Field(0.04, gt=0)
    """The share of its correction that each tree makes."""
    leaves: int = Field(8, ge=2)
    """Leaves of a tree, at most."""
    leaf_rows: int = Field(10, ge=1)
    """Rows in a leaf, at least."""
    feature_share: float = Field(0.5, gt=0, le=1)
    """The share of the features that a tree may use."""
    random_splits: bool = True
    """Try one random threshold for each feature, which smooths trees on few rows."""
    components: int = Field(32, ge=1)
    """Embeddings are cut to this many principal components, as trees split one at a time."""
