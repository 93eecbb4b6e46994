"""`medalist predict` hands over to the workspace's own code, which its user may have edited."""

import subprocess
import sys
from pathlib import Path

from ..workspace.errors import InputError
from .locate import current_workspace


def run_prediction(name: str, source: Path, output: Path | None, images: Path | None) -> int:
    for path in filter(None, (source, images)):
        if not path.exists():
            raise InputError(f"{path} does not exist. Mend the path.")
    if output and (output.is_dir() or output.resolve() == source.resolve()):
        raise InputError(f"{output} is a folder or the input itself. Give -o a new file's name.")
    paths = [str(path.absolute()) if path else "" for path in (source, output, images)]
    command = [sys.executable, "-m", "pipeline.predict", name, *paths]
    return subprocess.run(command, cwd=current_workspace(), check=False).returncode
