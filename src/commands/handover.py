"""Commands that hand over to the workspace's own code, which its user may have edited."""

import contextlib
import subprocess
import sys
from pathlib import Path

from ..data.competition import Competition
from ..workspace.errors import InputError
from ..workspace.params import Params
from .locate import current_workspace
from .staleness import refuse_stale


def run_prediction(
    name: str, source: Path, output: Path | None, images: Path | None, explain: Path | None
) -> int:
    for path in filter(None, (source, images)):
        if not path.exists():
            raise InputError(f"{path} does not exist. Mend the path.")
    if output and (output.is_dir() or output.resolve() == source.resolve()):
        raise InputError(f"{output} is a folder or the input itself. Give -o a new file's name.")
    if explain and explain.exists():
        raise InputError(
            f"{explain} exists, and nothing is overwritten. Give --explain a new name."
        )
    return _hand_over("predict", name, source, output, images, explain)


def run_range_test(model: str, steps: int, output: Path | None) -> int:
    if output and output.suffix.lower() != ".png":
        raise InputError(f"The plot is a PNG, so give -o a name such as {output.stem}.png.")
    return _hand_over("lr_find", model, str(steps), output)


def run_export(name: str, folder: Path, user: str) -> int:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} is not empty, and nothing is overwritten. Give -o a new name.")
    folder = folder.resolve()
    with contextlib.chdir(current_workspace()):
        data = Params().read("competitions", name, Competition).folder.resolve()
        if any(folder.is_relative_to(place) for place in (data, Path("src").resolve())):
            raise InputError(f"{folder} is inside the data or the code. Give -o another place.")
        refuse_stale(name, "submit")
    return _hand_over("export", name, folder, user)


def _hand_over(module: str, *arguments: str | Path | None) -> int:
    words = [str(a.absolute()) if isinstance(a, Path) else a or "" for a in arguments]
    command = [sys.executable, "-m", f"pipeline.{module}", *words]
    return subprocess.run(command, cwd=current_workspace(), check=False).returncode
