"""Finding a competition's image files, and checking all of them before any training."""

import hashlib
import os
import re
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path, PurePosixPath

import pandas as pd

from ..workspace.errors import InputError, some
from ..workspace.progress import progress
from .images import UNREADABLE, open_image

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


def locate(ids: list[str], folder: Path, table: Path) -> list[str]:
    """The image of each id: its path under `folder` or its name, with or without the extension."""
    exact, loose = defaultdict(set), defaultdict(set)
    for path in walk_images(folder):
        bare = os.path.splitext(path)[0]
        for name in (path, bare, path.rpartition("/")[2], bare.rpartition("/")[2]):
            for spelling in (name, f"{folder.name}/{name}"):
                exact[spelling].add(path)
                loose[spelling.casefold()].add(path)
    found = [exact.get(id) or loose.get(id.casefold(), set()) for id in ids]
    if missing := [id for id, paths in zip(ids, found, strict=True) if not paths]:
        raise InputError(
            f"{folder} has no image for {len(missing)} of the ids in {table.name}: "
            f"{some(missing, 20)}. Add the images, or delete those rows."
        )
    for id, paths in zip(ids, found, strict=True):
        if len(paths) > 1:
            raise InputError(f"{folder}: the id '{id}' fits {some(sorted(paths))}. Keep one.")
    return [next(iter(paths)) for paths in found]


def fingerprint(root: Path, paths: list[str]) -> pd.DataFrame:
    """Decode every image and hash its pixels. All broken ones are reported at once."""
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        jobs = pool.map(lambda path: _hash_pixels(root / path), paths)
        hashes = list(progress(jobs, "Checking images", len(paths)))
    if broken := [path for path, digest in zip(paths, hashes, strict=True) if digest is None]:
        raise InputError(
            f"{root}: {len(broken)} of the images cannot be read: {some(broken, 200)}. "
            "Replace each, or delete it and its row."
        )
    return pd.DataFrame({"path": paths, "hash": hashes}, dtype="str")


def _hash_pixels(path: Path) -> str | None:
    try:
        image = open_image(path)
    except UNREADABLE:
        return None
    return hashlib.sha256(repr(image.size).encode() + image.tobytes()).hexdigest()[:32]


def classes_from_names(paths: list[str]) -> list[str]:
    """The class that starts each file's name: bird12, cat.7, great_dane_3, fish-a81f."""
    stems = [PurePosixPath(path).stem for path in paths]
    classes = [re.sub(r"[\s._-]*\(?\d+\)?$", "", stem) for stem in stems]
    if len(set(classes)) > len(stems) / 2:  # what follows the class is more than a number
        classes = [re.split(r"[\s._-]|(?<=\D)\d", stem)[0] for stem in stems]
    return classes
