"""Reading tables as people save them."""

import csv
import io
import re
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
import pandas as pd
from pyarrow.parquet import read_schema

from ..workspace.errors import InputError
from .numerals import bare, decimal_mark
from .tables import Table

SUFFIXES = {".csv", ".tsv", ".parquet", ".xlsx"}
HEAD = 50  # lines that decide the separator and the header
MOST_COLUMNS = 50_000


def read_table(path: Path, lines: int | None = None) -> Table:
    """Of a text file, only so many `lines` are read."""
    if not path.is_file():
        raise InputError(f"{path} does not exist. Put it back, or mend its path.")
    try:
        grid, separator = _read_grid(path, lines)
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
    mark = decimal_mark(bare(pd.Series(cells.head(HEAD).to_numpy().ravel(), dtype="str")))
    # Where commas part the cells, one inside a cell may as well part a list.
    return _without_total(Table(path, cells, mark if mark == "." or separator != "," else None))


def _without_total(table: Table) -> Table:
    """A spreadsheet's last line may say that it is the total, and be so."""
    rest = replace(table, cells=table.cells[:-1])
    if any(
        re.fullmatch(r"(?i)(grand )?(total|sum)s?:?", c) for c in table.cells[-1:].to_numpy().flat
    ):
        for name in filter(rest.holds_numbers, table.columns):
            with suppress(InputError):
                values = table.numbers(name)
                if values[-1] and np.isclose(np.nansum(values[:-1]), values[-1], rtol=1e-3):
                    return rest
    return table


def _read_grid(path: Path, lines: int | None) -> tuple[pd.DataFrame, str | None]:
    """Every line as text, the header among them, and the separator if the format has one."""
    separator = None
    if path.suffix.lower() == ".parquet":
        _refuse_wide(path, len(read_schema(path)))
        frame = pd.read_parquet(path)
        frame = frame.reset_index(drop=frame.index.name is None).astype("str")
        header = pd.DataFrame([frame.columns], columns=frame.columns, dtype="str")
        grid = pd.concat([header, frame])
    elif path.suffix.lower() == ".xlsx":
        grid = pd.read_excel(path, header=None, dtype=str, keep_default_na=False)
        _refuse_wide(path, grid.shape[1])
    else:
        with path.open(encoding="utf-8-sig") as file:
            head = file.read(1 << 22)
            widths = {s: _widths(head, s) for s in ",;\t|"}
            separator = max(widths, key=lambda s: _regularity(widths[s]))
            _refuse_wide(path, max(widths[separator], default=1))
            file.seek(0)
            grid = pd.read_csv(
                file,
                sep=separator,
                names=range(max(widths[separator], default=1)),
                nrows=lines,
                dtype=str,
                na_filter=False,
                skip_blank_lines=False,
            )
        _refuse_long_rows(path, widths[separator])
    return grid.fillna("").set_axis(range(1, len(grid) + 1)), separator


def _widths(text: str, separator: str) -> list[int]:
    lines = csv.reader(io.StringIO(text), delimiter=separator)
    return [max(len(line), 1) for line in islice(lines, HEAD)]


def _regularity(widths: list[int]) -> tuple[int, int]:
    """The true separator cuts the most lines, the header too, into equally many cells."""
    shared = Counter(width for width in widths if width > 1)
    return max(((lines, width) for width, lines in shared.items()), default=(0, 0))


def _refuse_wide(path: Path, columns: int) -> None:
    if columns > MOST_COLUMNS:
        raise InputError(
            f"{path} has {columns} columns, and the limit is {MOST_COLUMNS}. Cut some."
        )


def _refuse_long_rows(path: Path, widths: list[int]) -> None:
    """A stray separator shifts a row's cells. pandas reports that only beyond the head."""
    usual = max(_regularity(widths)[1], 1)
    if usual in widths and max(rows := widths[widths.index(usual) :]) > usual:
        line = widths.index(usual) + rows.index(max(rows)) + 1
        raise InputError(
            f"{path}, line {line} has {max(rows)} cells where the header has {usual}. "
            "Put quotes around a value that holds the separator."
        )
