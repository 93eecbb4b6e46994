"""The rows of a training or a test part: their columns, and the list of their images."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from ..workspace.checkpoints import NOWHERE, Checkpoint
from ..workspace.errors import InputError, some
from .fingerprints import fingerprint
from .images import Images
from .long import unstacked
from .rows import Rows
from .schema import Schema
from .sources import Sources, image_ids, listing
from .submission import Form
from .tables import Table


@dataclass(frozen=True)
class Part:
    columns: pd.DataFrame  # indexed by id
    images: pd.DataFrame  # a path and a hash for each row, or no rows
    sketches: np.ndarray | None = None  # of photos, to find near copies by

    def save(self, folder: Path) -> None:
        self.columns.reset_index(names="_id").to_parquet(folder / "rows.parquet", index=False)
        self.images.to_parquet(folder / "images.parquet", index=False)

    def rows(self, root: Path) -> Rows:
        return Rows(self.columns, Images(root, self.images["path"].tolist()) or None)


@dataclass(frozen=True)
class Listed:
    """A part whose images have been found, but not yet opened."""

    columns: pd.DataFrame
    paths: list[str]


def checked(
    root: Path, schema: Schema, parts: list[Listed], checkpoint: Checkpoint = NOWHERE
) -> list[Part]:
    """All the parts' broken images are reported at once."""
    if schema.pixels:
        return [Part(part.columns, schema.pictures(part.columns)) for part in parts]
    paths = [path for part in parts for path in part.paths]
    (images, sketches), found, start = fingerprint(root, paths, checkpoint), [], 0
    for part in parts:
        own = slice(start, start + len(part.paths))
        found.append(Part(part.columns, images.iloc[own], sketches[own]))
        start = own.stop
    return found


def list_test(sources: Sources, schema: Schema, form: Form) -> tuple[Listed, Form]:
    """The test rows in the order of the submission, and the form with their lines."""
    settings, table, sample = sources.competition, sources.test, sources.sample
    if table is None and settings.test_images is None:
        return Listed(schema.blank([]), []), form
    if settings.train_images and settings.test_images is None:
        raise InputError("Train has images and test has none. Set `test_images` in params.yaml.")
    if table is None:
        if settings.long or (settings.image and sample):
            raise InputError("params.yaml: with `long` or `image`, `test` must name a table.")
        folder = sources.folder(settings.test_images)
        names = {
            name: image_ids(folder, form.bare_ids) for name in (form.id, settings.image) if name
        }
        table = sample or listing(folder, names)
        id = sources.id_of(table)
        columns = schema.blank(table.ids(id))
    else:
        id = sources.id_of(table)
        if sample:
            table = _in_order(table, id, sample.ids(sources.id_of(sample)))
        if settings.long:
            table, form = unstacked(table, id, settings.long, form)
            id = settings.key
        columns = schema.read(table, id)
    return Listed(columns, sources.image_paths(table, id, settings.test_images)), form


def _in_order(table: Table, id: str, wanted: list[str]) -> Table:
    places = pd.Index(table.ids(id)).get_indexer(pd.Index(wanted))
    if missing := [each for each, place in zip(wanted, places, strict=True) if place < 0]:
        raise InputError(
            f"{table.path} has no row for {some(missing)}, which the sample submission "
            "lists. Add the rows, or take those ids out of the sample."
        )
    return replace(table, cells=table.cells.iloc[places])
