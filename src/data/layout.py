"""Recognising how a competition's folder is laid out."""

import re
from pathlib import Path
from typing import Any

from ..workspace.errors import InputError, some
from . import tables
from .image_files import classes_from_names, has_images, is_stray, subfolders, walk_images
from .tables import Table, find_name, read_table

FEW_CLASSES = 20  # whole numbers with more values than this are taken for a quantity


def recognise(root: Path) -> dict[str, Any]:
    """A competition's settings, all but `data`. The task and the metric are guesses."""
    if not root.is_dir():
        raise InputError(f"{root} is not a folder. Give the folder of the unpacked data.")
    found: dict[str, Any] = {**_find_tables(root), **_find_images(root)}
    train, test, sample = (
        read_table(root / found[role]) if found[role] else None
        for role in ("train", "test", "sample")
    )
    if train is None:
        found |= _labels_in_paths(root, found["train_images"], sample)
        task = "classification"
    else:
        found |= _labels_in_table(train, test, sample)
        task = _guess_task(train, found, sample)
        if len(train.columns) == 2 and not found["train_images"] and not train.find("id"):
            found |= {"id": "id", "numbered": True}  # an input and an output, and nothing else
        if found["train_images"] and found["test_images"] is None and (test or sample):
            found["test_images"] = found["train_images"]  # one folder for both parts
    return {"task": task, "metric": _guess_metric(task, sample), **found}


def _find_tables(root: Path) -> dict[str, str | None]:
    names = sorted(
        path.name
        for path in root.iterdir()
        if path.suffix.lower() in tables.SUFFIXES and not is_stray(path.name)
    )

    def take(*patterns: str) -> str | None:
        for pattern in patterns:
            fitting = [n for n in names if re.fullmatch(pattern, Path(n).stem, re.IGNORECASE)]
            if len(fitting) > 1:
                raise InputError(f"{root}: {some(fitting)} seem to have one job. Keep one here.")
            if fitting:
                names.remove(fitting[0])
                return fitting[0]
        return None

    sample = take(r".*sample.*submission.*", r".*submission.*")
    test = take(r"test", r"test(?!.*label).*")
    train = take(r"train", r"(train.)?labels", r"train.*", r"(?!test).*labels?")
    if train is None and len(names) == 1 and sum(map(has_images, subfolders(root))) < 2:
        train = names[0]
    return {"train": train, "test": test, "sample": sample}


def _find_images(root: Path) -> dict[str, str | None]:
    folders = [path.name for path in subfolders(root) if has_images(path)]

    def named(part: str) -> str | None:
        pattern = rf"(.*[\W_])?{part}(ing)?([\W_].*|images|imgs|set|data|\d*)"
        return next((name for name in folders if re.fullmatch(pattern, name, re.IGNORECASE)), None)

    train, test = named("train"), named("test")
    others = [name for name in folders if name != test]
    if train is None and len(others) == 1:
        train = others[0]
    elif train is None and test is None and has_images(root):
        train = "."
    return {"train_images": train, "test_images": test}


def _labels_in_paths(root: Path, images: str | None, sample: Table | None) -> dict[str, Any]:
    if images is None:
        raise InputError(
            f"{root} has no training data. It needs a table such as train.csv, a folder of "
            "images for each class, or images whose names start with their class."
        )
    labels = "folders" if any(map(has_images, subfolders(root / images))) else "names"
    if labels == "names":
        paths = list(walk_images(root / images))
        classes = set(classes_from_names(paths))
        if "" in classes or len(classes) > len(paths) / 2:
            raise InputError(
                f"{root / images}: the names {some(paths, 3)} do not start with a class, and there "
                "is no table of labels. Add train.csv, or give each class a folder of its own."
            )
    id, *cells = sample.columns if sample else ["id"]
    target = cells[0] if len(cells) == 1 else "label"
    return {"labels": labels, "id": id, "targets": {target: target}}


def _labels_in_table(train: Table, test: Table | None, sample: Table | None) -> dict[str, Any]:
    keys = [*(sample.columns[:1] if sample else []), "id", "image_id"]
    id = next(filter(None, map(train.find, keys)), train.columns[0])
    hidden = [name for name in train.columns if name != id and not (test and test.find(name))]
    if not hidden:
        raise InputError(f"{train.path} has no column that test lacks. Add the column of labels.")
    if sample is None:
        target = find_name("label", hidden) or find_name("target", hidden) or hidden[-1]
        return {"id": id, "targets": {target: target}}

    cells = sample.columns[1:]
    others = [name for name in train.columns if name != id]
    targets = {cell: column_for(cell, others) for cell in cells}
    if cells and all(targets.values()):
        return {"id": id, "targets": targets}
    if len(cells) == 1 and len(hidden) == 1:
        return {"id": id, "targets": {cells[0]: hidden[0]}}
    known = {cell.casefold() for cell in cells}
    for name in hidden:  # a column for each class
        if train.text(name).str.casefold().isin(known).mean() > 0.5:
            return {"id": id, "targets": {name: name}}
    missing = [cell for cell in cells if not targets[cell]] or ["anything but the id"]
    raise InputError(
        f"{train.path} has no column for {some(missing)}, which {sample.path.name} asks for. "
        "Add the column, or mend its name in the header."
    )


def column_for(cell: str, columns: list[str]) -> str | None:
    """The column of labels that a submission's column stands for: `X4`, or else `X4_mean`."""
    return find_name(cell, columns) or find_name(f"{cell}_mean", columns)


def _guess_task(train: Table, found: dict[str, Any], sample: Table | None) -> str:
    columns = list(found["targets"].values())
    if sample and len(sample.columns) - 1 > len(columns):  # a column for each class
        return "classification"
    if all(_is_quantity(train, column) for column in columns):
        return "regression"
    labels = train.text(columns[0])
    return (
        "sequence" if labels.nunique() > max(0.7 * len(labels), FEW_CLASSES) else "classification"
    )


def _is_quantity(train: Table, column: str) -> bool:
    values = train.text(column)
    if not train.holds_numbers(column) or values.str.match(r"0\d").any():
        return False
    fractions = values.str.contains(r"[.,]\d*[1-9]|[eE]-").any()
    return bool(fractions or values.nunique() > FEW_CLASSES)


def _guess_metric(task: str, sample: Table | None) -> str:
    if task != "classification":
        return {"regression": "r2", "sequence": "levenshtein"}[task]
    if sample and len(sample.columns) > 2:
        return "log_loss"
    if sample and sample.cells.iloc[:, -1].str.fullmatch(r"0[.,]\d*[1-9]\d*").any():
        return "auc"  # its placeholders are probabilities
    return "accuracy"
