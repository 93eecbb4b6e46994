"""Unpacking a competition's zip, and the zips inside it."""

import shutil
import zlib
from pathlib import Path, PureWindowsPath
from zipfile import BadZipFile, ZipFile

from ..workspace.errors import InputError
from ..workspace.files import staged_folder
from ..workspace.progress import progress
from .image_files import is_stray

MOST_BYTES = 500 * 10**9
MOST_FILES = 10_000_000


def unpack(archive: Path, folder: Path) -> None:
    with staged_folder(folder) as scratch:
        room = MOST_BYTES - _extract(archive, scratch, MOST_BYTES)
        for inner in sorted([*scratch.glob("*.zip"), *scratch.glob("*/*.zip")]):
            room -= _extract(inner, _place_for(inner), room)
            inner.unlink()


def _place_for(inner: Path) -> Path:
    """train.zip may hold train/1.jpg or 1.jpg. A lone table goes beside its zip."""
    try:
        with ZipFile(inner) as zipped:
            tops = {name.partition("/")[0] for name in zipped.namelist() if not is_stray(name)}
    except BadZipFile:
        return inner.parent  # where unpacking it says what is wrong
    return inner.parent if len(tops - {"__MACOSX"}) == 1 else inner.with_suffix("")


def _extract(archive: Path, folder: Path, room: int) -> int:
    """Nothing is written until every entry has been looked at. Returns the bytes."""
    try:
        with ZipFile(archive) as zipped:
            entries = zipped.infolist()
            size, free = sum(e.file_size for e in entries), shutil.disk_usage(folder.parent).free
            if size > min(room, free) or len(entries) > MOST_FILES:
                raise InputError(
                    f"{archive} unpacks to {size / 1e9:.1f} GB in {len(entries):,} files. "
                    f"The limit is {MOST_BYTES / 1e9:.0f} GB in {MOST_FILES:,}, and the disk "
                    f"has {free / 1e9:.1f} GB free. Unpack what you need, and give that folder."
                )
            for entry in entries:
                path = PureWindowsPath(entry.filename)  # which knows both kinds of slash
                if path.anchor or ".." in path.parts:
                    raise InputError(
                        f"{archive}: the entry '{entry.filename}' leads outside the data's folder. "
                        "Get the zip again from its source."
                    )
            for entry in progress(entries, "Unpacking", len(entries)):
                entry.filename = entry.filename.replace("\\", "/")
                if not any(map(is_stray, PureWindowsPath(entry.filename).parts)):
                    zipped.extract(entry, folder)
    except (BadZipFile, RuntimeError, NotImplementedError, EOFError, zlib.error) as error:
        raise InputError(
            f"{archive} cannot be unpacked ({error}). Download it again, or unpack it yourself."
        ) from None
    return size
