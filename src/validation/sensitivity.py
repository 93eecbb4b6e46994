"""Which columns a model leans on."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..data.rows import Rows, select
from ..models.shared.base import BaseModel

PREDICTIONS = 4000  # in all
LEAST_ROWS = 16


def sensitivity(model: BaseModel[Any], rows: Rows) -> dict[str, float]:
    """How far the outputs move when a column is shuffled, as a share of their own variance."""
    names = [
        name
        for block in select(list(rows.columns.columns), model.settings.columns)
        for name in block
    ]
    count = min(PREDICTIONS // (len(names) + 1), len(rows))
    if not names or count < min(LEAST_ROWS, len(rows)) or model.settings.needs_images:
        return {}
    chosen = np.random.default_rng(0).permutation(len(rows))[:count]
    copies = rows.take(np.tile(chosen, len(names) + 1))
    columns = {}
    for copy, name in enumerate(names, 1):  # in its copy of the rows, each takes the next one's
        places = np.arange(len(copies))
        places[copy * count : (copy + 1) * count] = np.roll(np.arange(count), 1)
        columns[name] = copies.columns[name].array[places]
    frame = pd.DataFrame(columns, copies.columns.index)
    outputs = model.outputs(replace(copies, columns=frame)).reshape(len(names) + 1, count, -1)
    moved = ((outputs[1:] - outputs[0]) ** 2).mean(axis=(1, 2)) / 2
    shares = moved / (outputs[0].var(axis=0).mean() + 1e-12)
    return dict(zip(names, shares.astype(float).round(4).tolist(), strict=True))
