"""Generated training rows: images with their labels, all in one file."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from pydantic import Field, PositiveFloat

from ..workspace.files import read_manifest, write_manifest
from ..workspace.params import Settings
from .images import Images
from .rows import Rows

GRAPH = "_graph"  # the column that holds what a drawing shows, as JSON


class Drawings(Settings):
    competition: str
    """Its key under `competitions`. Its `molecules` are drawn or, with none, its labels."""
    count: int = Field(10_000, ge=1)
    """How many drawings. Molecules are drawn again if there are fewer."""
    longest: int = Field(1000, ge=1)
    """Molecules with an InChI of more characters are not drawn."""
    bond: tuple[PositiveFloat, PositiveFloat] = (24, 44)
    """The shortest and the longest bond, in pixels."""
    printed: float = Field(0.0, ge=0, le=1)
    """The share drawn as in patents and papers, with abbreviations. The rest are as in BMS."""
    decorated: float = Field(0.0, ge=0, le=1)
    """The share given rare atoms, to learn from. Of printed ones, thrice that, and rare groups."""
    seed: int = Field(0, ge=0)
    """Decides which molecules are drawn, and how."""


class Generated(NamedTuple):
    rows: Rows
    labels: np.ndarray
    of_labels: bool  # of all folds but the first, so that only that one can be scored on


def save_drawings(folder: Path, settings: Drawings, table: pd.DataFrame, of_labels: bool) -> None:
    """`table` has the columns `label`, `png` and `graph`."""
    table.to_parquet(folder / "drawings.parquet", index=False)
    write_manifest(folder, {"settings": settings.model_dump(), "of_labels": of_labels})


def load_drawings(folder: Path) -> Generated:
    table = pd.read_parquet(folder / "drawings.parquet")
    ids = pd.Index([f"drawing {row}" for row in table.index], dtype="str")
    columns = table.filter(["graph"]).rename(columns={"graph": GRAPH}).set_axis(ids)
    rows = Rows(columns, Images(folder, table["png"].tolist()))
    return Generated(rows, table["label"].to_numpy(), read_manifest(folder).get("of_labels", False))
