"""Small generated competitions, laid out as real ones are."""

from importlib import import_module
from pathlib import Path
from typing import Literal

from pydantic import Field

from ..workspace.params import Settings


class Demo(Settings):
    kind: Literal["plants", "digits", "shift", "molecules"]
    """Which competition to generate."""
    train: int = Field(ge=20)
    """Training rows."""
    test: int = Field(ge=1)
    """Test rows. Their labels go to `solution.csv`, for `medalist score`."""
    seed: int = Field(0, ge=0)
    """The same seed gives the same files."""


def generate(demo: Demo, folder: Path) -> None:
    import_module(f".{demo.kind}", __name__).generate(demo, folder)
