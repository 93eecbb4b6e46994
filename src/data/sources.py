"""A competition's files, read as its params describe them."""

import os
from collections.abc import Callable
from functools import cached_property
from pathlib import Path, PurePosixPath

import pandas as pd

from ..workspace.errors import InputError, some
from .competition import Competition
from .image_files import classes_from_names, has_images, locate, subfolders, walk_images
from .long import widened
from .rows import matches
from .table_files import read_table
from .tables import Table

PLACEHOLDER = 20  # a test part of fewer rows stands in for a hidden one, and shows nothing
MOST_MOLECULES = 500_000


class Sources:
    """Each table is read when it is first needed, so that a test part can stand alone."""

    def __init__(
        self, competition: Competition, read: Callable[[Path], Table] = read_table
    ) -> None:
        self.competition, self.root, self._read = competition, competition.root, read

    @cached_property
    def sample(self) -> Table | None:
        name = self.competition.sample
        return self._read(self.root / name) if name else None

    @cached_property
    def test(self) -> Table | None:
        settings, sample = self.competition, self.sample
        if settings.test is None:
            return None
        test = self._read(self.root / settings.test)
        if not settings.numbered or test.find(sample.columns[0] if sample else settings.id):
            return test
        if sample and len(sample.cells) != len(test.cells):
            raise InputError(f"{test.path} has no ids, so give it a row for each of the sample's.")
        return test.numbered(settings.id, sample.ids(self.id_of(sample)) if sample else None)

    @cached_property
    def train(self) -> Table:
        """With a line for each row."""
        settings = self.competition
        if settings.labels != "table":
            return self._labels_in_paths()
        if settings.train is None:
            raise InputError("params.yaml: with `labels: table`, `train` must name the table.")
        table = self._read(self.root / settings.train)
        if table.cells.empty:
            raise InputError(f"{table.path} has a header but no rows. Add the training rows.")
        if settings.numbered and not table.find(settings.id):
            table = table.numbered(settings.id)
        return widened(table, settings.long, settings.id) if settings.long else table

    @property
    def real_test(self) -> Table | None:
        """The test table, if it is more than a placeholder."""
        test, long = self.test, self.competition.long
        if test is None:
            return None
        rows = test.text(long.row).nunique() if long else len(test.cells)
        return test if rows >= PLACEHOLDER else None

    def id_of(self, table: Table) -> str:
        """The id column of the test table or the sample, which may call it something else."""
        return table.find(self.competition.id) or table.columns[0]

    def candidates(self) -> list[str]:
        """The columns of train that have no other job."""
        settings = self.competition
        jobs = [settings.key, settings.image, *settings.targets.values(), *settings.group]
        taken = {self.train.text(name).name for name in jobs if name}
        return [
            name
            for name in self.train.columns
            if name not in taken and not any(matches(name, p) for p in settings.ignore)
        ]

    def in_test(self, name: str) -> bool:
        if self.test is None:  # with no test part at all, nothing is known to lack
            return self.competition.test_images is None
        return self.test.find(name) is not None and not (self.real_test and self.test.empty(name))

    def features(self) -> list[str]:
        return list(filter(self.in_test, self.candidates()))

    def image_paths(self, table: Table, id: str, folder: str | None) -> list[str]:
        """Of each of the table's rows, relative to the data's folder."""
        if folder is None or table.cells.empty:
            return []
        names = table.filled(self.competition.image or id).tolist()
        found = locate(names, self.folder(folder), table.path)
        return [(PurePosixPath(folder) / path).as_posix() for path in found]

    def folder(self, name: str | None) -> Path:
        folder = self.root / (name or "")
        if not folder.is_dir():
            raise InputError(f"{folder} does not exist. Put it back, or mend it in params.yaml.")
        return folder

    def molecules(self) -> pd.DataFrame | None:
        """The extra molecules, with their lines."""
        if self.competition.molecules is None:
            return None
        table = read_table(self.root / self.competition.molecules, MOST_MOLECULES)
        return pd.DataFrame({"line": table.cells.index, "label": table.strings(table.columns[-1])})

    def _labels_in_paths(self) -> Table:
        settings = self.competition
        folder = self.folder(settings.train_images)
        paths = list(walk_images(folder))
        if not paths:
            raise InputError(f"{folder} has no images. Add them, or mend `train_images`.")
        by_name = settings.labels == "names"
        labels = classes_from_names(paths) if by_name else _classes_from_folders(folder, paths)
        return listing(folder, {settings.id: paths, next(iter(settings.targets.values())): labels})


def listing(folder: Path, columns: dict[str, list[str]]) -> Table:
    """A table of what is known from a folder alone."""
    cells = pd.DataFrame(columns, dtype="str")
    return Table(folder, cells.set_axis(range(1, len(cells) + 1)))


def image_ids(folder: Path, bare: bool) -> list[str]:
    """Files' names as ids, or their paths under `folder` where names alone would repeat."""
    paths = list(walk_images(folder))
    names = [image_id(Path(path), bare) for path in paths]
    return names if len(set(names)) == len(names) else paths


def image_id(path: Path, bare: bool) -> str:
    return os.path.splitext(path.name)[0] if bare else path.name


def _classes_from_folders(folder: Path, paths: list[str]) -> list[str]:
    if empty := [path.name for path in subfolders(folder) if not has_images(path)]:
        raise InputError(
            f"{folder}: the class folder {some(empty)} has no images. Add some, or delete it."
        )
    if loose := [path for path in paths if "/" not in path]:
        raise InputError(f"{folder}: {some(loose)} has no label. Move it into a class's folder.")
    return [path.partition("/")[0] for path in paths]
