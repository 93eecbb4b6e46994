"""Which column names a row, which names its image, and where its labels are."""

import re
from itertools import islice
from pathlib import PurePosixPath

from ..data.competition import Long
from ..data.dates import holds_dates
from ..data.image_files import classes_from_names, has_images, subfolders, walk_images
from ..data.tables import Table, find_name
from ..workspace.errors import InputError, some
from .columns import names_rows
from .findings import Findings

TARGET_NAMES = ["target", "label", "labels", "class", "y"]
LOOKED_AT = 2000  # images


def find_labels_in_paths(findings: Findings) -> None:
    root, images, sample = findings.root, findings["train_images"], findings.table("sample")
    if images is None:
        zips = ", and unpack its zips" if any(root.glob("*.zip")) else ""
        raise InputError(
            f"{root} has no training data. Give it a table such as train.csv, a folder of "
            f"images for each class, or images whose names start with their class{zips}."
        )
    nested = any(map(has_images, subfolders(root / images)))
    if findings.settle("labels", lambda: "folders" if nested else "names") == "names":
        paths = list(walk_images(root / images))
        classes = set(classes_from_names(paths))
        if "" in classes or len(classes) > len(paths) / 2:
            raise InputError(
                f"{root / images}: the names {some(paths, 3)} do not start with a class, and there "
                "is no table of labels. Add train.csv, or give each class a folder of its own."
            )
    id, *cells = sample.columns if sample else ["id"]
    target = cells[0] if len(cells) == 1 else "label"
    findings.found |= {"id": id, "targets": {target: target}}


def find_labels_in_table(findings: Findings, train: Table) -> None:
    test, sample = findings.table("test"), findings.table("sample")
    image = _find_image_column(findings, train, test)
    id = findings.settle("id", lambda: _id(train, test, sample, image))
    findings.settle("numbered", lambda: train.find(id) is None)
    targets = findings.settle("targets", lambda: _targets(findings, train, {id, image}))
    cells = sample.columns[1:] if sample else []
    if "targets" in findings.given and len(cells) == len(targets) == 1 and not findings["long"]:
        findings.given["targets"] = {cells[0]: next(iter(targets.values()))}

    values = list(targets.values())
    long = findings.settle("long", lambda: _long(train, id, values, image))
    if long:
        names = train.filled(long.name).unique()
        findings.given.pop("targets", None)
        findings.found["targets"] = {name: name for name in names}
        if long.row == id:  # then it cannot name a line too
            id = findings.found["id"] = sample.columns[0] if sample else "line"
            findings.found["numbered"] = True
        _find_weights(findings, train, long)
    findings.settle("image", lambda: None if image == (long.row if long else id) else image)


def column_for(cell: str, columns: list[str]) -> str | None:
    """The column of labels that a submission's column stands for: `X4`, or else `X4_mean`."""
    return find_name(cell, columns) or find_name(f"{cell}_mean", columns)


def _find_image_column(findings: Findings, train: Table, test: Table | None) -> str | None:
    """Also settles whether the images are the competition's, and in one folder with test's."""
    if findings["train_images"] is None:
        return None
    files = list(islice(walk_images(findings.root / findings["train_images"]), LOOKED_AT))
    stems = {PurePosixPath(file).stem.casefold() for file in files}

    def hits(name: str) -> int:
        """How many of the files the column names, with or without their extension."""
        cells = [each.text(name) for each in (train, test) if each and each.find(name)]
        names = {
            re.split(r"[/\\]", cell)[-1].casefold() for part in cells for cell in part.unique()
        }
        return len(stems & (names | {name.rpartition(".")[0] for name in names}))

    columns = train.columns if len(train.columns) < 30 else train.columns[:20] + train.columns[-10:]
    best = findings["image"] or max(columns, key=hits)
    if hits(best) < len(stems) / 10 or len(stems) < min(5, len(train.cells) / 2):
        if len(stems) < min(len(train.cells), LOOKED_AT) / 10:  # a diagram among the tables
            findings.found |= {"train_images": None, "test_images": None}
        best = None
    if (
        findings["train_images"]
        and findings["test_images"] is None
        and (test or findings["sample"])
    ):
        findings.found["test_images"] = findings["train_images"]
    return best


def _id(train: Table, test: Table | None, sample: Table | None, image: str | None) -> str:
    """A name that train lacks means that the rows are numbered."""
    asked, first = sample.columns[0] if sample else "id", train.columns[0]
    if found := train.find(asked) or (None if test and test.find(asked) else train.find("id")):
        return found
    if image:
        return image
    inputs = len(train.columns) > 2  # beside it and the target
    if inputs and names_rows(train, first) and (test is None or test.find(first)):
        listed = sample is None or test is None or set(sample.text(asked)) <= set(test.text(first))
        return first if listed else asked
    return asked


def _targets(findings: Findings, train: Table, taken: set[str | None]) -> dict[str, str]:
    test, sample = findings.table("test"), findings.table("sample")
    others = [name for name in train.columns if name not in taken]
    hidden = [name for name in others if not (test and test.find(name)) or test.empty(name)]
    cells = sample.columns[1:] if sample else []
    targets = {cell: column for cell in cells if (column := column_for(cell, others))}
    if cells and len(targets) == len(cells):
        return targets
    if not hidden and test:  # test has its labels too
        hidden = others
    if not hidden:
        raise InputError(f"{train.path} has nothing but ids. Add the column of labels.")
    named = next(filter(None, (find_name(name, hidden) for name in TARGET_NAMES)), None)

    if sample is None:
        if len(hidden) > 1 and not named and all(map(train.holds_flags, hidden)):
            return {name: name for name in hidden}
        varied = [
            n for n in hidden[-9:] if train.text(n).nunique() > 1 and not holds_dates(train, n)
        ]
        target = named or (varied or hidden)[-1]
        if rivals := [name for name in hidden if name != target and not named]:
            findings.doubts["targets"] = f"or {some(rivals, 4)}: --set targets=NAME"
        return {target: target}
    if len(cells) == 1:
        if not named and len(hidden) > 1:
            raise InputError(
                f"{train.path} has no column '{cells[0]}', which {sample.path.name} asks for. Each "
                f"of {some(hidden)} could be it. Choose with --set targets=NAME."
            )
        return {cells[0]: named or hidden[0]}
    known = {cell.casefold() for cell in cells}
    for name in hidden:  # a column for each class
        labels = train.text(name).str.casefold()
        if (labels.isin(known) | labels.str.extract(r"([^ ,;|]*)")[0].isin(known)).mean() > 0.5:
            return {name: name}
    missing = [cell for cell in cells if cell not in targets] or ["anything but the id"]
    raise InputError(
        f"{train.path} has no column for {some(missing)}, which {sample.path.name} asks for. "
        "Add the column, or mend its name in the header."
    )


def _long(train: Table, id: str, values: list[str], image: str | None) -> Long | None:
    """Each row has a line for each of a few names, and its other columns stay the same."""
    if len(values) > 1 or not train.find(values[0]):
        return None
    value, cells = train.text(values[0]).name, train.cells
    for name in cells.columns.drop(value)[:30]:
        telling = image or re.search("(?i)target|label|trait|variable|measure", name)
        if not telling or not 2 <= (count := cells[name].nunique()) <= 100:
            continue
        for row in [image] if image else cells.columns.drop([name, value])[:30]:
            rows = cells[row].nunique()
            if (
                row == name
                or rows * count > 1.1 * len(cells)
                or cells.duplicated([row, name]).any()
            ):
                continue
            rest = [c for c in cells if c not in (id, name, value) and not _is_weight(c)]
            if len(cells[list({*rest, row})].drop_duplicates()) == rows:
                return Long(row=row, name=name, value=str(value))
    return None


def _find_weights(findings: Findings, train: Table, long: Long) -> None:
    for column in filter(_is_weight, train.columns):
        pairs = set(zip(train.text(long.name), train.text(column), strict=True))
        if len(pairs) == len(findings["targets"]):
            weights = dict(zip(train.text(long.name), train.numbers(column).tolist(), strict=True))
            findings.found |= {"weights": weights, "average": "micro", "ignore": [column]}
            findings.doubts["average"] = "or the mean of the targets' scores: --set average=macro"


def _is_weight(name: str) -> bool:
    return "weight" in name.casefold()
