"""A competition's data as a folder, wherever it comes from."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ..data.archive import unpack
from ..workspace.errors import InputError
from .request import Request


@contextmanager
def data_folder(request: Request, workspace: Path) -> Iterator[Path]:
    """A zip is unpacked into the workspace, and stays there only if all goes well."""
    data, place = request.data and request.data.resolve(), workspace / "data" / request.title
    if data and not (data.is_file() and data.suffix.lower() == ".zip"):
        yield data
        return
    if place.exists():
        raise InputError(f"{place} exists, and nothing is overwritten. Choose another --name.")
    made = [parent for parent in place.parents if not parent.exists()]
    try:
        if data is None:
            from .kaggle_client import Kaggle

            data = Kaggle(request.kaggle or "").download(place.parent)
            print(f"Downloaded {data}. Should what follows fail, give that as the data.")
        unpack(data, place)
        yield place
    except BaseException as error:
        shutil.rmtree(place, ignore_errors=True)
        for parent in made:
            with suppress(OSError):
                parent.rmdir()
        if isinstance(error, InputError):
            raise InputError(str(error).replace(f"{place}/", f"{data}/")) from None
        raise
