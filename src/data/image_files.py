"""Finding a competition's image files, and checking all of them before any training."""

import hashlib
import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path, PurePosixPath

import numpy as np
import pandas as pd

from ..workspace.errors import InputError, some
from ..workspace.progress import progress
from .images import UNREADABLE, open_image
from .likeness import sketch

SUFFIXES = {".jpg", ".jpeg", ".jfif", ".png", ".bmp", ".gif", ".tif", ".tiff", ".webp"}


def is_image(name: str) -> bool:
    return os.path.splitext(name)[1].lower() in SUFFIXES


def is_stray(name: str) -> bool:
    """What operating systems and archivers leave among users' files."""
    return name.startswith((".", "~$")) or name == "__MACOSX"


def subfolders(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if path.is_dir() and not is_stray(path.name))


def walk_images(folder: Path) -> Iterator[str]:
    """The images at any depth, in a fixed order, as paths relative to `folder`."""
    for parent, folders, files in os.walk(folder, followlinks=True):
        folders[:] = sorted(name for name in folders if not is_stray(name))
        inside = Path(parent).relative_to(folder)
        for name in sorted(files):
            if is_image(name) and not is_stray(name):
                yield (inside / name).as_posix()


def has_images(folder: Path) -> bool:
    return next(walk_images(folder), None) is not None


def locate(names: list[str], folder: Path, table: Path) -> list[str]:
    """The image of each name: its path under `folder` or its last part, with or without extension.

    Only what lies in the folder can be found, wherever a name points.
    """
    exact, loose = defaultdict(set), defaultdict(set)
    for path in walk_images(folder):
        bare = os.path.splitext(path)[0]
        for name in (path, bare, path.rpartition("/")[2], bare.rpartition("/")[2]):
            exact[name].add(path)
            loose[_loosely(name)].add(path)
    inside = re.compile(rf"^(.*/)?{re.escape(_loosely(folder.name))}/")
    found = [
        exact.get(name)
        or loose.get(_loosely(name))
        or loose.get(inside.sub("", _loosely(name)), set())
        for name in names
    ]
    if missing := [name for name, paths in zip(names, found, strict=True) if not paths]:
        raise InputError(
            f"{folder} has no image for {len(missing)} of the ids in {table.name}: "
            f"{some(missing, 20)}. Add the images, or delete those rows."
        )
    for name, paths in zip(names, found, strict=True):
        if len(paths) > 1:
            raise InputError(f"{folder}: the id '{name}' fits {some(sorted(paths))}. Keep one.")
    return [next(iter(paths)) for paths in found]


def _loosely(name: str) -> str:
    """macOS keeps an accent apart from its letter, and Windows turns the slashes."""
    return unicodedata.normalize("NFC", name).casefold().replace("\\", "/")


def fingerprint(root: Path, paths: list[str]) -> pd.DataFrame:
    """Decode every image, for its `hash` and `sketch`. All broken ones are reported at once."""
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        jobs = pool.map(lambda path: _inspect(root / path), paths)
        found = list(progress(jobs, "Checking images", len(paths)))
    pairs = zip(paths, found, strict=True)
    if broken := [f"{path}{why}" for path, (why, look) in pairs if look is None]:
        raise InputError(
            f"{root}: {len(broken)} of the images cannot be read: {some(broken, len(broken))}. "
            "Replace each, or delete it and its row."
        )
    table = pd.DataFrame({"path": paths, "hash": [digest for digest, _ in found]}, dtype="str")
    return table.assign(sketch=[look for _, look in found])


def _inspect(path: Path) -> tuple[str, np.ndarray | None]:
    """A hash of the pixels and a sketch, or what is wrong and no sketch."""
    try:
        image = open_image(path)
    except UNREADABLE as error:
        return f" ({error})" if "limit" in str(error) else "", None
    digest = hashlib.sha256(repr(image.size).encode() + image.tobytes()).hexdigest()[:32]
    return digest, sketch(image)


def classes_from_names(paths: list[str]) -> list[str]:
    """The class that starts each file's name: bird12, cat.7, great_dane_3, fish-a81f."""
    stems = [PurePosixPath(path).stem for path in paths]
    classes = [re.sub(r"[\s._-]*\(?\d+\)?$", "", stem) for stem in stems]
    if len(set(classes)) > len(stems) / 2:  # what follows the class is more than a number
        classes = [re.split(r"[\s._-]|(?<=\D)\d", stem)[0] for stem in stems]
    return classes
