"""Which of a folder's tables and image folders has which job."""

import re
from functools import partial
from pathlib import Path

from ..data.image_files import has_images, is_image, is_stray, subfolders
from ..data.table_files import SUFFIXES
from ..workspace.errors import InputError, some
from .findings import Findings

ROLES = {
    "sample": [r".*sample.*submission.*", r".*submission.*"],
    "test": [r"test", r"test(?!.*label).*"],
    "train": [r"train", r"(train.)?labels", r"train.*", r"(?!test).*labels?"],
}


def unwrapped(root: Path) -> Path:
    """Zips often hold one folder, with everything in it."""
    if not root.is_dir():
        raise InputError(f"{root} is not a folder or a zip. Give the competition's data.")
    inner = subfolders(root)
    if len(inner) != 1 or _tables(root) or any(is_image(path.name) for path in root.iterdir()):
        return root
    return unwrapped(inner[0]) if _tables(inner[0]) or subfolders(inner[0]) else root


def find_tables(findings: Findings) -> None:
    root = findings.root
    top = _tables(root)
    below = [f"{folder.name}/{name}" for folder in subfolders(root) for name in _tables(folder)]

    def take(role: str) -> str | None:
        free = [
            [n for n in names if n not in map(findings.__getitem__, ROLES)]
            for names in (top, below)
        ]
        for names in free:
            for pattern in ROLES[role]:
                fitting = [n for n in names if re.fullmatch(pattern, Path(n).stem, re.IGNORECASE)]
                if fitting:
                    return _only(fitting, role, root)
        class_folders = sum(map(has_images, subfolders(root))) >= 2 and not _named(root, "train")
        if role == "train" and free[0] and not class_folders and not _has_class_folders(root):
            return _only(free[0], role, root)
        return None

    for role in ROLES:
        findings.settle(role, partial(take, role))


def find_images(findings: Findings) -> None:
    root = base = findings.root
    folders = [path for path in subfolders(root) if has_images(path)]
    if not _named(root, "train"):  # as in jpeg/train, beside other formats
        base = next((folder for folder in folders if _named(folder, "train")), root)

    def named(part: str) -> str | None:
        fitting = [path.relative_to(root).as_posix() for path in _named(base, part)]
        pictures = [name for name in fitting if not re.search("(?i)mask|label|annot", name)]
        return _only(pictures or fitting, f"{part}_images", root) if fitting else None

    def train() -> str | None:
        others = [path.name for path in folders if path.name != test]
        if found := named("train") or (others[0] if len(others) == 1 else None):
            return found
        return "." if test is None and has_images(root) else None

    test = findings.settle("test_images", lambda: named("test"))
    findings.settle("train_images", train)


def _tables(folder: Path) -> list[str]:
    names = (path.name for path in folder.iterdir() if path.suffix.lower() in SUFFIXES)
    return sorted(name for name in names if not is_stray(name))


def _named(folder: Path, part: str) -> list[Path]:
    pattern = rf"(.*[\W_])?{part}(ing)?([\W_].*|images|imgs|set|data|\d*)"
    fitting = (p for p in subfolders(folder) if re.fullmatch(pattern, p.name, re.IGNORECASE))
    return list(filter(has_images, fitting))


def _has_class_folders(root: Path) -> bool:
    return any(len(subfolders(folder)) > 1 for folder in _named(root, "train"))


def _only(names: list[str], setting: str, root: Path) -> str:
    if len(names) > 1:
        raise InputError(
            f"{root}: each of {some(names)} could be `{setting}`. Choose with --set {setting}=NAME."
        )
    return names[0]
