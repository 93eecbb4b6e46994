"""Tables with a line for each row and target, turned into ones with a line for each row."""

from dataclasses import replace

import pandas as pd

from ..workspace.errors import InputError, some
from .competition import Long
from .submission import Form
from .tables import Table


def first_lines(table: Table, long: Long) -> Table:
    """What the lines of a row have in common."""
    return replace(table, cells=table.cells[~table.filled(long.row).duplicated()])


def widened(table: Table, long: Long, id: str) -> Table:
    """With a column for each target, in place of those that differ from line to line."""
    rows, names, values = (table.filled(name) for name in (long.row, long.name, long.value))
    twice = pd.concat([rows, names], axis=1).duplicated()
    table.refuse(twice, long.name, f"comes twice for one '{long.row}'. Delete either line")
    labels = pd.Series(values.array, [rows, names]).unstack().loc[rows.unique()]
    if (gaps := labels.isna()).any(axis=None):
        row = gaps.any(axis=1).idxmax()
        raise InputError(
            f"{table.path}: '{row}' has no line for {some(labels.columns[gaps.loc[row]])}. "
            "Add it, or delete that row's other lines."
        )
    cells = first_lines(table, long).cells
    varying = [id, long.name, long.value, *labels.columns]
    cells = cells.drop(columns=[found for name in varying if (found := table.find(name))])
    return replace(table, cells=cells.join(labels.set_axis(cells.index)))


def unstacked(table: Table, id: str, long: Long, form: Form) -> tuple[Table, Form]:
    """A table of rows to predict, and the form that answers each of its lines."""
    names = table.filled(long.name)
    why = f"is none of the targets {some(form.stacked)}. Mend its spelling"
    table.refuse(~names.isin(form.stacked), long.name, why)
    lines = zip(table.ids(id), table.filled(long.row), names, strict=True)
    return first_lines(table, long), replace(form, lines=list(map(list, lines)))
