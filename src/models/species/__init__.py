"""For targets whose values recur together, as a species' traits do: recognise the species.

A row's answer is the mean of all species' labels, weighted by how likely each is, and of a ridge
regression's answer for the chance that its species is new.
"""

from pydantic import Field

from ..shared.settings import ModelSettings, Scale


class Settings(ModelSettings):
    components: int = Field(128, ge=1)
    """Species are told apart along this many directions, those in which they differ most."""
    transform: Scale | dict[str, Scale] = "none"
    """A mean of raw labels has no bias to undo."""

    tasks = ("regression",)
