"""Commands that hand over to the workspace's own code, which its user may have edited."""

import subprocess
import sys
from pathlib import Path

from ..workspace.errors import InputError
from .locate import current_workspace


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


def _hand_over(module: str, *arguments: str | Path | None) -> int:
    words = [str(a.absolute()) if isinstance(a, Path) else a or "" for a in arguments]
    command = [sys.executable, "-m", f"pipeline.{module}", *words]
    return subprocess.run(command, cwd=current_workspace(), check=False).returncode
