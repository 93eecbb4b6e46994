"""Rows to predict that are no part of the competition: an image, a folder of them, or a table."""

from pathlib import Path

import pandas as pd

from ..workspace.errors import InputError
from . import tables
from .image_files import fingerprint, has_images, is_image, locate
from .images import Images
from .rows import Rows
from .sources import feature_frame, image_id, image_ids
from .submission import Form


def rows_from_images(path: Path, features: list[str], form: Form) -> Rows:
    """Their columns, if the competition has any, are all missing."""
    if path.is_dir():
        if not has_images(path):
            raise InputError(f"{path} has no images. Give a folder that does, an image or a table.")
        root, ids = path, image_ids(path, form.bare_ids)
        files = locate(ids, path, path)
    elif is_image(path.name):
        root, ids, files = path.parent, [image_id(path, form.bare_ids)], [path.name]
    else:
        raise InputError(
            f"{path} is neither an image nor a table. Give one, or a folder of images."
        )
    fingerprint(root, files)
    return Rows(pd.DataFrame(index=ids, columns=features, dtype=float), Images(root, files))


def rows_from_table(
    path: Path, features: list[str], form: Form, folders: list[Path] | None, text: bool
) -> Rows:
    """Their images are in the first of `folders` that has them all. With None, there are none."""
    table = tables.read_table(path)
    if not table.find(form.id) and tables.find_name(table.columns[0], features):
        table = table.numbered(form.id)
    columns = feature_frame(table, table.find(form.id) or table.columns[0], features, text)
    if folders is None:
        return Rows(columns)
    problems = []
    for folder in folders:
        try:
            files = locate(columns.index.tolist(), folder, path)
        except InputError as error:
            problems.append(error)
        else:
            fingerprint(folder, files)
            return Rows(columns, Images(folder, files))
    raise InputError(f"{problems[0]} If they are elsewhere, name their folder with --images.")
