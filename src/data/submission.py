"""The submission file: the sample's ids and columns in its order, checked before it appears."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from ..workspace.errors import InputError, some


@dataclass(frozen=True)
class Form:
    """The shape of a competition's submission."""

    header: list[str]
    id: str
    bare_ids: bool  # whether an image's id is its name without the extension
    stacked: list[str] = field(default_factory=list)  # targets that each have a line of their own
    lines: list[list[str]] = field(default_factory=list)  # then: each line's id, row and target

    @property
    def cells(self) -> list[str]:
        return self.stacked or [name for name in self.header if name != self.id]

    def count(self, rows: int) -> int:
        """How many lines so many rows fill."""
        return len(self.lines) or rows * max(len(self.stacked), 1)

    def fill(self, ids: list[str], cells: pd.DataFrame) -> pd.DataFrame:
        if len(cells) != len(ids) or len(set(ids)) != len(ids):
            raise InputError(f"There are {len(cells)} predictions for {len(set(ids))} ids.")
        bad = cells.isna().any(axis=1) | ~np.isfinite(cells.select_dtypes("number")).all(axis=1)
        if bad.any():
            raise InputError(
                f"The prediction for {some(np.array(ids)[bad])} is not finite, so nothing was "
                "written. Look for a model whose training diverged, and lower its `rate`."
            )
        if not self.stacked:
            return cells.assign(**{self.id: ids})[self.header]
        lines = self.lines or [[f"{id}__{name}", id, name] for id in ids for name in self.stacked]
        values = dict(zip(ids, cells.to_dict("records"), strict=True))
        (column,) = (name for name in self.header if name != self.id)
        table = [(id, values[row][target]) for id, row, target in lines]
        return pd.DataFrame(table, columns=[self.id, column])[self.header]
