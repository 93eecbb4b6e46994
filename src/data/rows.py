"""What a model may see of some rows: everything but their labels."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from ..workspace.errors import InputError, suggest
from .images import Images
from .vectors import Vectors, read_views

Views = Mapping[str, np.ndarray | Vectors]


@dataclass(frozen=True)
class Rows:
    columns: pd.DataFrame  # by id: floats with NaN where missing, dates, and text
    images: Images | None = None
    embeddings: dict[str, Views] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.columns)

    @property
    def ids(self) -> list[str]:
        return self.columns.index.tolist()

    @property
    def pictures(self) -> Images:
        """The images, for a model that cannot do without."""
        if self.images is None:
            raise InputError("This model looks at images, but the rows have none.")
        return self.images

    def take(self, rows: np.ndarray) -> Self:
        return replace(
            self,
            columns=self.columns.iloc[rows],
            images=None if self.images is None else self.images.take(rows),
            embeddings={
                key: {view: vectors[rows] for view, vectors in views.items()}
                for key, views in self.embeddings.items()
            },
        )

    def blocks(self, size: int) -> Iterator[Self]:
        """There is one even of no rows."""
        for start in range(0, max(len(self), 1), size):
            yield self.take(np.arange(start, min(start + size, len(self))))

    def followed_by(self, generated: "Rows") -> Self:
        """With more rows, whose images were generated."""
        images = replace(self.pictures, paths=[*self.pictures.paths, *generated.pictures.paths])
        return replace(self, columns=pd.concat([self.columns, generated.columns]), images=images)

    def with_embeddings(self, folder: Path, keys: list[str]) -> Self:
        """These rows with the vectors that an embed stage stored under `folder`."""
        return replace(
            self, embeddings={key: read_views(folder / key / "views.safetensors") for key in keys}
        )


def load_rows(folder: Path, root: Path) -> Rows:
    """The rows that `prepare` wrote to one of its folders. Their images are under `root`."""
    images = Images.listed(folder, root)
    return Rows(pd.read_parquet(folder / "rows.parquet").set_index("_id"), images or None)


def matches(name: str, pattern: str) -> bool:
    return name == pattern or fnmatchcase(name.casefold(), pattern.casefold())


def select(names: list[str], patterns: list[str], where: str = "columns") -> list[list[str]]:
    """The columns that each pattern adds."""
    blocks: list[list[str]] = []
    taken: set[str] = set()
    for pattern in patterns:
        fitting = [name for name in names if matches(name, pattern)]
        if not fitting:
            raise InputError(
                f"params.yaml: {where} asks for '{pattern}', but no feature column fits that. A "
                f"feature is in both train and test, and is no id. {suggest(pattern, names)}"
            )
        blocks.append([name for name in fitting if name not in taken])
        taken.update(fitting)
    return [block for block in blocks if block]
