"""A competition's files, read as its params describe them."""

import os
from pathlib import Path, PurePosixPath

import pandas as pd

from ..workspace.errors import InputError, some
from .competition import Competition
from .image_files import classes_from_names, has_images, locate, subfolders, walk_images
from .rows import matches
from .tables import Table, read_table


class Sources:
    def __init__(self, competition: Competition) -> None:
        self.competition = competition
        self.root = competition.root
        self.train = self._labelled()
        self.test = read_table(self.root / competition.test) if competition.test else None
        self.sample = read_table(self.root / competition.sample) if competition.sample else None
        if competition.numbered:
            self._number_rows()

    def id_of(self, table: Table) -> str:
        """The id column of the test table or the sample, which may call it something else."""
        return table.find(self.competition.id) or table.columns[0]

    def candidates(self) -> list[str]:
        """The columns of train that have no other job."""
        settings = self.competition
        jobs = [settings.id, *settings.targets.values(), *filter(None, [settings.group])]
        taken = {self.train.text(name).name for name in jobs}
        return [
            name
            for name in self.train.columns
            if name not in taken and not any(matches(name, p) for p in settings.ignore)
        ]

    def in_test(self, name: str) -> bool:
        if self.test is not None:
            return self.test.find(name) is not None
        return self.competition.test_images is None  # with no test part, nothing is known to lack

    def features(self) -> list[str]:
        shared = filter(self.in_test, self.candidates())
        return [
            name for name in shared if self.competition.reads_text or self.train.holds_numbers(name)
        ]

    def test_ids(self, bare: bool) -> list[str]:
        """In the order of the submission. `bare` ids of images have no extension."""
        if self.test is None and self.competition.test_images is None:
            return []
        if listing := self.sample or self.test:
            return listing.ids(self.id_of(listing))
        return image_ids(self.folder(self.competition.test_images), bare)

    def test_columns(self, ids: list[str], features: list[str]) -> pd.DataFrame:
        if self.test is None:
            return pd.DataFrame(index=pd.Index(ids, dtype="str"), columns=features, dtype=float)
        columns = feature_frame(
            self.test, self.id_of(self.test), features, self.competition.reads_text
        )
        if missing := [id for id in ids if id not in columns.index]:
            raise InputError(
                f"{self.test.path} has no row for {some(missing)}, which the sample submission "
                "lists. Add the rows, or take those ids out of the sample."
            )
        return columns.loc[ids]

    def image_paths(self, ids: list[str], folder: str | None, table: Table | None) -> list[str]:
        """Relative to the data's folder."""
        if folder is None or not ids:
            return []
        found = locate(ids, self.folder(folder), (table or self.train).path)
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
        table = read_table(self.root / self.competition.molecules)
        return pd.DataFrame({"line": table.cells.index, "label": table.strings(table.columns[-1])})

    def _number_rows(self) -> None:
        name, test, sample = self.competition.id, self.test, self.sample
        if not self.train.find(name):
            self.train = self.train.numbered(name)
        if test and not test.find(sample.columns[0] if sample else name):
            if sample and len(sample.cells) != len(test.cells):
                raise InputError(
                    f"{test.path} has no ids, so give it a row for each of the sample's."
                )
            self.test = test.numbered(name, sample.ids(self.id_of(sample)) if sample else None)

    def _labelled(self) -> Table:
        settings = self.competition
        if settings.labels == "table":
            if settings.train is None:
                raise InputError("params.yaml: with `labels: table`, `train` must name the table.")
            table = read_table(self.root / settings.train)
            if table.cells.empty:
                raise InputError(f"{table.path} has a header but no rows. Add the training rows.")
            return table
        folder = self.folder(settings.train_images)
        paths = list(walk_images(folder))
        if not paths:
            raise InputError(f"{folder} has no images. Add them, or mend `train_images`.")
        by_name = settings.labels == "names"
        labels = classes_from_names(paths) if by_name else _classes_from_folders(folder, paths)
        cells = {settings.id: paths, next(iter(settings.targets.values())): labels}
        return Table(folder, pd.DataFrame(cells, index=range(1, len(paths) + 1), dtype="str"))


def feature_frame(table: Table, id: str, features: list[str], text: bool) -> pd.DataFrame:
    read = table.strings if text else table.numbers
    index = pd.Index(table.ids(id), dtype="str")
    return pd.DataFrame({name: read(name) for name in features}, index=index)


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
