"""Finding a competition's image files."""

import os
import re
import unicodedata
from collections.abc import Callable, Iterator
from pathlib import Path, PurePosixPath

from ..workspace.errors import InputError, some

SUFFIXES = {".jpg", ".jpeg", ".jfif", ".png", ".bmp", ".gif", ".tif", ".tiff", ".webp"}
MOST_NAMESAKES = 8  # that a message lists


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
        inside = "".join(f"{name}/" for name in Path(parent).relative_to(folder).parts)
        yield from (inside + n for n in sorted(files) if is_image(n) and not is_stray(n))


def has_images(folder: Path) -> bool:
    return next(walk_images(folder), None) is not None


def locate(names: list[str], folder: Path, table: Path) -> list[str]:
    """The image of each name: its path under `folder` or its last part, with or without extension.

    Only what lies in the folder can be found, wherever a name points.
    """
    inside = re.compile(rf"^(.*/)?{re.escape(_loosely(folder.name))}/")
    paths = list(walk_images(folder))
    found = _fitting(names, paths, str)
    for spelt in (_loosely, lambda name: inside.sub("", _loosely(name))):
        if rest := [row for row, fitting in enumerate(found) if not fitting]:
            again = _fitting([spelt(names[row]) for row in rest], paths, _loosely)
            for row, fitting in zip(rest, again, strict=True):
                found[row] = fitting
    if missing := [name for name, fitting in zip(names, found, strict=True) if not fitting]:
        raise InputError(
            f"{folder} has no image for {len(missing)} of the ids in {table.name}: "
            f"{some(missing, 20)}. Add the images, or delete those rows."
        )
    for name, fitting in zip(names, found, strict=True):
        if len(fitting) > 1:
            raise InputError(f"{folder}: the id '{name}' fits {some(sorted(fitting))}. Keep one.")
    return [fitting[0] for fitting in found]


def _fitting(
    names: list[str], paths: list[str], spelt: Callable[[str], str]
) -> list[tuple[str, ...]]:
    found: dict[str, tuple[str, ...]] = dict.fromkeys(names, ())
    for path in paths:
        whole = spelt(path)
        bare = whole.rpartition(".")[0]
        for name in {whole, bare, whole.rpartition("/")[2], bare.rpartition("/")[2]}:
            if name in found and len(found[name]) < MOST_NAMESAKES:
                found[name] += (path,)
    return [found[name] for name in names]


def _loosely(name: str) -> str:
    """macOS keeps an accent apart from its letter, and Windows turns the slashes."""
    return unicodedata.normalize("NFC", name).casefold().replace("\\", "/")


def classes_from_names(paths: list[str]) -> list[str]:
    """The class that starts each file's name: bird12, cat.7, great_dane_3, fish-a81f."""
    stems = [PurePosixPath(path).stem for path in paths]
    classes = [re.sub(r"[\s._-]*\(?\d+\)?$", "", stem) for stem in stems]
    if len(set(classes)) > len(stems) / 2:  # what follows the class is more than a number
        classes = [re.split(r"[\s._-]|(?<=\D)\d", stem)[0] for stem in stems]
    return classes
