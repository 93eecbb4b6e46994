"""How the feature columns are read. It is learned from train, and holds for all later rows."""

import hashlib
import io
import math
from dataclasses import dataclass, field
from typing import Literal, Self

import numpy as np
import pandas as pd
from PIL import Image

from ..workspace.errors import InputError
from .competition import Competition
from .dates import day_comes_first, read_dates
from .rows import matches
from .tables import Table

Kind = Literal["number", "category", "date", "text"]
DTYPES = {"number": "float64", "category": "str", "date": "datetime64[us]", "text": "str"}


@dataclass(frozen=True)
class Schema:
    kinds: dict[str, Kind]
    day_first: bool | None = None
    pixels: list[str] = field(default_factory=list)
    shades: list[float] = field(default_factory=list)  # the pixels' values for black and white

    @classmethod
    def learn(cls, competition: Competition, train: Table, features: list[str]) -> Self:
        def kind(name: str) -> Kind:
            if competition.task == "sequence":
                return "text"
            if any(matches(name, pattern) for pattern in competition.categories):
                return "category"
            return "date" if any(matches(name, p) for p in competition.dates) else "number"

        kinds = {name: kind(name) for name in features}
        day_first = competition.day_first
        if day_first is None:
            day_first = day_comes_first(train, [n for n in features if kinds[n] == "date"])
        if competition.pixels is None:
            return cls(kinds, day_first)
        pixels = [name for name in features if matches(name, competition.pixels)]
        if not pixels or math.isqrt(len(pixels)) ** 2 != len(pixels):
            raise InputError(
                f"{train.path}: the {len(pixels)} columns that fit `pixels` are no square. "
                "Mend the pattern, or delete it."
            )
        values = train.matrix(pixels)
        return cls(kinds, day_first, pixels, [float(values.min()), float(values.max())])

    def read(self, table: Table, id: str) -> pd.DataFrame:
        dates = [name for name, kind in self.kinds.items() if kind == "date"]
        day_first = day_comes_first(table, dates, self.day_first)
        readers = {
            "number": table.numbers,
            "category": table.categories,
            "date": lambda name: read_dates(table, name, day_first),
            "text": table.strings,
        }
        columns = {name: readers[kind](name) for name, kind in self.kinds.items()}
        return self._typed(pd.DataFrame(columns, pd.Index(table.ids(id), dtype="str")))

    def blank(self, ids: list[str]) -> pd.DataFrame:
        """Rows whose every value is missing."""
        cells = {n: "" if DTYPES[kind] == "str" else None for n, kind in self.kinds.items()}
        return self._typed(pd.DataFrame(cells, pd.Index(ids, dtype="str")))

    def pictures(self, columns: pd.DataFrame) -> pd.DataFrame:
        """The pixel columns as an image list that holds each file itself."""
        side, files = math.isqrt(len(self.pixels)), []
        shades = np.interp(columns[self.pixels].fillna(self.shades[0]), self.shades, [0, 255])
        for square in shades.round().astype(np.uint8).reshape(-1, side, side):
            Image.fromarray(square).save(buffer := io.BytesIO(), "PPM")
            files.append(buffer.getvalue())
        return pd.DataFrame({"path": files, "hash": [hashlib.sha256(f).hexdigest() for f in files]})

    def _typed(self, frame: pd.DataFrame) -> pd.DataFrame:
        wanted = {name: DTYPES[kind] for name, kind in self.kinds.items()}
        other = {name: dtype for name, dtype in frame.dtypes.items() if dtype != wanted[str(name)]}
        return frame.astype({name: wanted[str(name)] for name in other}).copy()  # in few blocks
