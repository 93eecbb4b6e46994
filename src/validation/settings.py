"""An entry under `ensembles` in params.yaml. Its key is the competition's."""

from typing import Literal

from pydantic import Field

from ..workspace.params import Settings

Method = Literal["weighted", "mean", "stacked"]


class Outside(Settings):
    oof: str
    """A table in the workspace of out-of-fold predictions: the id, and a column for each output."""
    test: str | None = None
    """The same for the test rows."""


class Ensemble(Settings):
    members: list[str] = Field(min_length=1)
    """Keys under `models`."""
    outside: dict[str, Outside] = {}
    """Predictions made elsewhere, by a name of your choice. They are blended like a member's."""
    method: Method = "weighted"
    """Weights fitted to the metric; the plain mean; or `stacked`, each target from all."""
