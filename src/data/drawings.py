"""Generated training rows: images with their labels, all in one file."""

from pathlib import Path

import numpy as np
import pandas as pd
from pydantic import Field, PositiveFloat

from ..workspace.files import write_manifest
from ..workspace.params import Settings
from .images import Images
from .rows import Rows


class Drawings(Settings):
    competition: str
    """Its key under `competitions`. Its `molecules` are drawn."""
    count: int = Field(10_000, ge=1)
    """How many drawings. Molecules are drawn again if there are fewer."""
    longest: int = Field(1000, ge=1)
    """Molecules with an InChI of more characters are not drawn."""
    bond: tuple[PositiveFloat, PositiveFloat] = (25, 43)
    """The shortest and the longest bond, in pixels."""
    seed: int = Field(0, ge=0)
    """Decides which molecules are drawn, and how."""


def save_drawings(folder: Path, settings: Drawings, table: pd.DataFrame) -> None:
    """`table` has the columns `label` and `png`."""
    table.to_parquet(folder / "drawings.parquet", index=False)
    write_manifest(folder, {"settings": settings.model_dump()})


def load_drawings(folder: Path) -> tuple[Rows, np.ndarray]:
    table = pd.read_parquet(folder / "drawings.parquet")
    ids = pd.Index([f"drawing {row}" for row in table.index], dtype="str")
    rows = Rows(pd.DataFrame(index=ids), Images(folder, table["png"].tolist()))
    return rows, table["label"].to_numpy()
