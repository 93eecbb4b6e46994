"""Reading tables as people save them. Every cell stays text until it is asked for as a number."""

import csv
import io
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
import pandas as pd

from ..workspace.errors import InputError, some, suggest

SUFFIXES = {".csv", ".tsv", ".parquet", ".xlsx"}
MISSING = ["", "na", "n/a", "#n/a", "nan", "null", "none", "?", "-"]  # in a column of numbers
LONGEST = 1000  # characters in a string that a model reads or writes
HEAD = 50  # lines that decide the separator and the header


@dataclass(frozen=True)
class Table:
    path: Path
    cells: pd.DataFrame  # text, indexed by line number
    decimal_comma: bool = False

    @property
    def columns(self) -> list[str]:
        return list(self.cells.columns)

    def find(self, name: str) -> str | None:
        """The column of this name, in any letter case."""
        return find_name(name, self.columns)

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

    def holds_numbers(self, name: str) -> bool:
        """Whether a column is meant to be numbers, so that text in it is a mistake."""
        cells = self.text(name)
        cells = cells[~cells.str.lower().isin(MISSING)]
        return bool(cells.str.fullmatch(r"[-+]?[\d.,]+([eE][-+]?\d+)?").sum() >= 0.8 * len(cells))

    def numbers(self, name: str, required: bool = False) -> np.ndarray:
        """A column as floats, with NaN for missing values unless a value is `required`."""
        cells = self.text(name)
        missing = cells.str.lower().isin(MISSING)
        if self.decimal_comma and cells.str.contains(",").any():
            cells = cells.str.replace(",", ".")
        number = cells.str.fullmatch(r"(?i)[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|inf|infinity)")
        self.refuse(~number & ~missing, name, "is not a number. Write one like 1234.5")
        values = cells.where(number).astype("float64[pyarrow]").to_numpy(float, na_value=np.nan)
        finite = np.isfinite(values)
        self.refuse(~finite & required, name, "is missing. Write a number, or delete the row")
        return np.where(finite, values, np.nan)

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


def read_table(path: Path) -> Table:
    if not path.is_file():
        raise InputError(f"{path} does not exist. Put it back, or mend its path.")
    try:
        grid, separator = _read_grid(path)
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it as 'CSV UTF-8'.") from None
    except (ValueError, BadZipFile, csv.Error) as error:
        raise InputError(f"{path} cannot be read as a table. Mend this: {error}".strip()) from None

    grid = grid.apply(lambda column: column.str.strip())
    used = grid != ""
    grid = grid.loc[used.any(axis=1), used.any(axis=0)]
    if grid.empty:
        raise InputError(f"{path} is empty. It needs a header and rows.")
    # A title above the header fills few of the columns.
    widths = (grid.head(HEAD) != "").sum(axis=1).to_numpy()
    top = int(np.argmax(widths > widths.max() / 2))
    header = grid.iloc[top]
    named = header != ""  # an unnamed column is a row number that a program left behind
    if len(twice := header[named & header.duplicated()]):
        raise InputError(f"{path}: the header has '{twice.iloc[0]}' twice. Rename one of them.")
    cells = grid.iloc[top + 1 :].loc[:, named].set_axis(header[named].tolist(), axis=1)
    return Table(path, cells, decimal_comma=separator in (";", "\t"))


def _read_grid(path: Path) -> tuple[pd.DataFrame, str | None]:
    """Every line as text, the header among them, and the separator if the format has one."""
    separator = None
    if path.suffix.lower() == ".parquet":
        frame = pd.read_parquet(path)
        frame = frame.reset_index(drop=frame.index.name is None).astype("str")
        header = pd.DataFrame([frame.columns], columns=frame.columns, dtype="str")
        grid = pd.concat([header, frame])
    elif path.suffix.lower() == ".xlsx":
        grid = pd.read_excel(path, header=None, dtype=str, keep_default_na=False)
    else:
        text = path.read_text(encoding="utf-8-sig")
        widths = {s: _widths(text, s) for s in ",;\t|"}
        separator = max(widths, key=lambda s: _regularity(widths[s]))
        grid = pd.read_csv(
            io.StringIO(text),
            sep=separator,
            names=range(max(widths[separator], default=1)),
            dtype=str,
            na_filter=False,
            skip_blank_lines=False,
        )
        _refuse_long_rows(path, widths[separator])
    return grid.fillna("").set_axis(range(1, len(grid) + 1)), separator


def _widths(text: str, separator: str) -> list[int]:
    lines = csv.reader(io.StringIO(text[: 1 << 22]), delimiter=separator)
    return [max(len(line), 1) for line in islice(lines, HEAD)]


def _regularity(widths: list[int]) -> tuple[int, int]:
    """The true separator cuts the most lines, the header too, into equally many cells."""
    shared = Counter(width for width in widths if width > 1)
    return max(((lines, width) for width, lines in shared.items()), default=(0, 0))


def _refuse_long_rows(path: Path, widths: list[int]) -> None:
    """A stray separator shifts a row's cells. pandas reports that only beyond the head."""
    usual = max(_regularity(widths)[1], 1)
    if usual in widths and max(rows := widths[widths.index(usual) :]) > usual:
        line = widths.index(usual) + rows.index(max(rows)) + 1
        raise InputError(
            f"{path}, line {line} has {max(rows)} cells where the header has {usual}. "
            "Put quotes around a value that holds the separator."
        )
