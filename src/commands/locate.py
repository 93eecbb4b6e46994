"""Finding the workspace that a command is run in."""

from pathlib import Path

from ..workspace.errors import InputError


def current_workspace() -> Path:
    here = Path.cwd()
    for folder in (here, *here.parents):
        if (folder / "dvc.yaml").is_file() and (folder / "pipeline").is_dir():
            return folder
    raise InputError(f"{here} is not in a workspace. Go to one, or make one with `medalist init`.")
