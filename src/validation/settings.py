"""An entry under `ensembles` in params.yaml. Its key is the competition's."""

from typing import Literal

from pydantic import Field

from ..workspace.params import Settings


class Ensemble(Settings):
    members: list[str] = Field(min_length=1)
    """Keys under `models`."""
    method: Literal["weighted", "mean"] = "weighted"
    """Non-negative weights fitted to the metric, or the plain mean."""
