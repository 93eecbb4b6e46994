"""What a page is made of. `page.html.jinja` has a macro for each, and escapes all their text."""

import math
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from .charts import Chart


class Picture(NamedTuple):
    address: str
    caption: str
    mark: str = ""  # "right" or "wrong"


@dataclass(frozen=True)
class Gallery:
    title: str
    pictures: list[Picture]
    wide: bool = False


@dataclass(frozen=True)
class Listing:
    title: str
    header: list[str]
    rows: list[list[Any]]
    note: str = ""
    bars: bool = False  # the last column is also drawn
    folded: bool = False


@dataclass(frozen=True)
class Matrix:
    title: str
    names: list[str]
    counts: list[list[int]]


@dataclass(frozen=True)
class Difference:
    title: str
    truth: list[tuple[str, bool]]  # pieces, and whether each differs
    answer: list[tuple[str, bool]]
    pictures: list[Picture] = field(default_factory=list)


@dataclass(frozen=True)
class Charts:
    title: str
    charts: list[Chart]
    note: str = ""


@dataclass(frozen=True)
class Notes:
    title: str
    lines: list[str]


Block = Gallery | Listing | Matrix | Difference | Charts | Notes


def shown(cell: Any) -> str:
    """A number or a text, as the page writes it."""
    if cell is None or (isinstance(cell, float) and math.isnan(cell)):
        return "\u2013"
    if isinstance(cell, float):
        return f"{cell:,.0f}" if 1000 <= abs(cell) < 1e12 else f"{round(cell, 6):.4g}"
    return f"{cell:,}" if isinstance(cell, int) else str(cell)[:300]
