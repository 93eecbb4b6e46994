"""Predictions that were made elsewhere."""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from ..data.table_files import read_table
from ..tasks import Task
from ..workspace.errors import InputError, some


def read_outside(path: str, task: Task, ids: list[str]) -> pd.DataFrame:
    """Of exactly these rows. Its first column is the id."""
    table = read_table(Path(path))
    places = pd.Index(table.ids(table.columns[0])).get_indexer(pd.Index(ids))
    if missing := [id for id, place in zip(ids, places, strict=True) if place < 0]:
        raise InputError(
            f"{path} has no row for {some(missing)}. Give it the ids first, and a line for each."
        )
    predictions = task.read_predictions(replace(table, cells=table.cells.iloc[places]))
    return pd.DataFrame(predictions, pd.Index(ids, dtype="str"), task.outputs)
