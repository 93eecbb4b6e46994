"""Rows to predict that are no part of the competition: an image, a folder of them, or a table."""

from dataclasses import replace
from pathlib import Path

from ..workspace.errors import InputError
from .competition import Competition
from .image_files import has_images, is_image, locate
from .long import unstacked
from .parts import Listed, checked
from .rows import Rows
from .schema import Schema
from .sources import image_id, image_ids
from .submission import Form
from .table_files import read_table
from .tables import find_name


def rows_from_images(path: Path, schema: Schema, form: Form) -> tuple[Rows, Form]:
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
    (part,) = checked(root, schema, [Listed(schema.blank(ids), files)])
    return part.rows(root), replace(form, lines=[])


def rows_from_table(
    path: Path, competition: Competition, schema: Schema, form: Form, folders: list[Path]
) -> tuple[Rows, Form]:
    """Their images are in the first of `folders` that has them all."""
    table = read_table(path)
    if not table.find(form.id) and find_name(table.columns[0], schema.kinds):
        table = table.numbered(form.id)
    id = table.find(form.id) or table.columns[0]
    if competition.long:
        (table, form), id = unstacked(table, id, competition.long, form), competition.key
    columns, root, files = schema.read(table, id), path.parent, list[str]()
    if competition.train_images:
        root, files = _found(table.filled(competition.image or id).tolist(), folders, path)
    return checked(root, schema, [Listed(columns, files)])[0].rows(root), form


def _found(names: list[str], folders: list[Path], table: Path) -> tuple[Path, list[str]]:
    problems = []
    for folder in folders:
        try:
            return folder, locate(names, folder, table)
        except InputError as error:
            problems.append(error)
    raise InputError(f"{problems[0]} If they are elsewhere, name their folder with --images.")
