"""The training rows' labels and folds, which models never see together with their own rows."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from ..tasks import Task, restore_task
from ..workspace.files import read_manifest, write_manifest


@dataclass(frozen=True)
class Truth:
    task: Task
    ids: np.ndarray
    labels: np.ndarray
    folds: np.ndarray  # -1 for a row that is never validated on
    groups: np.ndarray  # copies and the user's groups; our folds never split one

    def take(self, rows: np.ndarray) -> Self:
        names = ("ids", "labels", "folds", "groups")
        return replace(self, **{name: getattr(self, name)[rows] for name in names})

    def plausible(self) -> np.ndarray:
        """Each row's verdict under the rule that the other folds' labels teach."""
        believed = np.empty(len(self.ids), dtype=bool)
        for fold in np.unique(self.folds):
            held = self.folds == fold
            believed[held] = self.task.plausible(self.labels[held], self.labels[~held])
        return believed

    def save(self, folder: Path) -> None:
        table = {"id": self.ids, "fold": self.folds, "group": self.groups}
        frame = pd.DataFrame({**table, "label": self.labels.tolist()})
        frame.to_parquet(folder / "labels.parquet", index=False)
        write_manifest(folder, {"task": self.task.stored()})

    @classmethod
    def load(cls, folder: Path) -> Self:
        task = restore_task(read_manifest(folder)["task"])
        frame = pd.read_parquet(folder / "labels.parquet")
        ids, folds, groups = (frame[name].to_numpy() for name in ("id", "fold", "group"))
        return cls(task, ids, from_cells(frame["label"]), folds, groups)


def from_cells(cells: pd.Series) -> np.ndarray:
    """A stored column whose cells may be lists. Strings take only their own length."""
    return np.array(cells.tolist(), dtype=object if cells.dtype == "str" else None)
