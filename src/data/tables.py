"""A table in which every cell stays text until it is asked for as something else."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from ..workspace.errors import InputError, some, suggest
from .numerals import NUMBER, bare, decimal_mark, plain

ABSENT = ["", "na", "n/a", "#n/a", "nan", "null"]  # in any column
MISSING = [*ABSENT, "none", "?", "-", "nat"]  # in a column of numbers or dates
FLAG = r"(?i)[01]([.,]0*)?|true|false|yes|no"
LONGEST = 1000  # characters in a string that a model reads or writes


@dataclass(frozen=True)
class Table:
    path: Path
    cells: pd.DataFrame  # text, indexed by line number
    decimal: str | None = None  # the mark, for a column that does not show its own

    @property
    def columns(self) -> list[str]:
        return list(self.cells.columns)

    def find(self, name: str) -> str | None:
        """The column of this name, in any letter case."""
        return name if name in self.cells.columns else find_name(name, self.columns)

    def text(self, name: str) -> pd.Series:
        column = self.find(name)
        if column is None:
            raise InputError(
                f"{self.path}: the header has no column '{name}'. Add it, or mend its name "
                f"there or in params.yaml. {suggest(name, self.columns)}"
            )
        return self.cells[column]

    def filled(self, name: str) -> pd.Series:
        """A column in which every row must have a value."""
        cells = self.text(name)
        self.refuse(cells == "", name, "is empty. Fill it in, or delete the row")
        return cells

    def strings(self, name: str) -> np.ndarray:
        """A column that a sequence model reads or writes."""
        cells = self.text(name)
        why = f"is longer than {LONGEST} characters. Shorten it, or delete the row"
        self.refuse(cells.str.len() > LONGEST, name, why)
        return cells.to_numpy(dtype=object)

    def numbered(self, name: str, ids: list[str] | None = None) -> "Table":
        """With a first column of these ids, or of the rows' numbers."""
        cells = self.cells.copy()
        cells.insert(0, name, ids or [str(row + 1) for row in range(len(cells))])
        return replace(self, cells=cells)

    def ids(self, name: str) -> list[str]:
        ids = self.filled(name)
        if len(repeats := ids[ids.duplicated()]):
            lines = ids.index[ids == repeats.iloc[0]]
            raise InputError(
                f"{self.path}, lines {some(lines)}: the id '{repeats.iloc[0]}' is repeated in "
                f"column '{name}'. Give each row an id of its own, or delete the copies."
            )
        return ids.tolist()

    def some_values(self, name: str) -> pd.Series:
        """A few thousand of a column's cells that are not missing, from all over it."""
        cells = self.text(name).iloc[:: len(self.cells) // 5000 + 1]
        return cells[~cells.str.lower().isin(MISSING)]

    def empty(self, name: str) -> bool:
        return all(cell.lower() in ABSENT for cell in self.text(name))

    def holds_numbers(self, name: str) -> bool:
        """Whether a column is meant to be numbers, so that text in it is a mistake."""
        cells = bare(self.some_values(name))
        numbers = cells.str.fullmatch(r"(?i)[-+]?([\d.,]+(e[-+]?\d+)?|inf)")
        return bool(numbers.sum() >= 0.8 * len(cells) and cells[~numbers].nunique() <= 5)

    def numbers(self, name: str, required: bool = False) -> np.ndarray:
        """A column as floats, with NaN for missing values unless a value is `required`."""
        values = None
        if self.decimal != ",":
            with suppress(pa.ArrowInvalid):  # most columns are plain, and this is far quicker
                values = np.asarray(pa.array(self.text(name)).cast(pa.float64()))
        values = self._written_numbers(name) if values is None else values
        finite = np.isfinite(values)
        self.refuse(~finite & required, name, "is missing. Write a number, or delete the row")
        return np.where(finite, values, np.nan)

    def _written_numbers(self, name: str) -> np.ndarray:
        cells = bare(self.text(name))
        if mark := decimal_mark(cells) or self.decimal:
            cells = plain(cells, mark)
        number = cells.str.fullmatch(NUMBER)
        why = "is not a number. Write one like 1234.5, or list the column under `categories`"
        self.refuse(~number & ~cells.str.lower().isin(MISSING), name, why)
        return cells.where(number).astype("float64[pyarrow]").to_numpy(float, na_value=np.nan)

    def matrix(self, names: list[str]) -> np.ndarray:
        """[rows, names] numbers, none missing."""
        return np.column_stack([self.numbers(name, required=True) for name in names])

    def chances(self, names: list[str]) -> np.ndarray:
        values = self.matrix(names)
        for name, column in zip(names, values.T, strict=True):
            self.refuse((column < 0) | (column > 1), name, "is no probability. Write 0 to 1")
        return values

    def holds_flags(self, name: str) -> bool:
        return bool(self.some_values(name).str.fullmatch(FLAG).all())

    def flags(self, names: list[str]) -> np.ndarray:
        """[rows, names] truth values."""
        for name in names:
            self.refuse(~self.text(name).str.fullmatch(FLAG), name, "is not 0 or 1. Write either")
        return np.column_stack([self.text(name).str.match("(?i)[1ty]") for name in names])

    def sets(self, name: str, separator: str) -> list[set[str]]:
        """A column with any number of labels in a cell."""
        return [{*map(str.strip, cell.split(separator))} - {""} for cell in self.text(name)]

    def categories(self, name: str) -> np.ndarray:
        """In one letter case, and with one spelling of a gap and of a whole number."""
        cells = self.text(name).str.lower().str.replace(r"^(\d+)\.0$", r"\1", regex=True)
        return cells.mask(cells.isin(ABSENT), "").to_numpy(dtype=object)

    def refuse(self, bad: pd.Series | np.ndarray, name: str, why: str) -> None:
        """Stop at the first of the `bad` cells of a column, if there are any."""
        if bad.any():
            cells = self.text(name)[bad]
            line = cells.index[0]
            others = f" So too on lines {some(cells.index[1:])}." if len(cells) > 1 else ""
            raise InputError(
                f"{self.path}, line {line} ({self.cells.loc[line].iloc[0][:40]}), column "
                f"'{name}': '{cells.iloc[0][:40]}' {why}.{others}"
            )


def find_name(name: str, names: Iterable[str]) -> str | None:
    alike = [other for other in names if other.casefold() == name.casefold()]
    return name if name in alike else next(iter(alike), None)
