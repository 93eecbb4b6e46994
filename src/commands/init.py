"""`medalist init`: a workspace with its own copy of the pipeline and the code, in one commit."""

import re
import shutil
import subprocess
import sys
from importlib.metadata import requires, version
from pathlib import Path

from .. import __version__
from ..workspace.errors import InputError, some
from ..workspace.params import SECTIONS
from .request import Request

PACKAGE = Path(__file__).parent.parent
# A wheel carries these files inside the package; in a checkout they lie beside it.
SKELETON = PACKAGE / "_skeleton" if (PACKAGE / "_skeleton").is_dir() else PACKAGE.parent
FILES = ["dvc.yaml", ".dvc/config", ".dvcignore", ".gitattributes", ".gitignore"]
NO_PARAMS = "# Every setting of the pipeline.\n" + "".join(f"{s}: {{}}\n" for s in SECTIONS)
NO_PARAMS += "compute: {processes: 1, machines: 1}\n"


def create_workspace(directory: Path, request: Request | None) -> None:
    if shutil.which("git") is None:
        raise InputError("A workspace is a git repository, and there is no `git`. Install it.")
    _refuse_occupied(directory, request.data or directory / "data" if request else None)
    if request:
        from .add import with_competition

        params = with_competition(NO_PARAMS, directory, request)
    else:
        params = (SKELETON / "params.yaml").read_text(encoding="utf-8")
        print("With no --data, the workspace holds the demos.")

    (directory / ".dvc").mkdir(parents=True)
    for file in FILES:
        shutil.copyfile(SKELETON / file, directory / file)
    clutter = shutil.ignore_patterns("__pycache__", "_skeleton", "commands", "layout", "presets")
    for source, target in ((PACKAGE, "src"), (SKELETON / "pipeline", "pipeline")):
        shutil.copytree(source, directory / target, ignore=clutter, copy_function=shutil.copyfile)
    (directory / "params.yaml").write_text(params, encoding="utf-8", newline="")
    (directory / "requirements.txt").write_text(_requirements(), encoding="utf-8", newline="")
    _commit(directory)

    print(f"Made and committed {directory}. Next: cd {directory} && dvc repro")
    python, ours = shutil.which("python"), Path(sys.executable).parent
    if python is None or Path(python).parent != ours:
        print(
            f"Stages run `python`, so first activate the environment whose programs are in {ours}"
        )


def _refuse_occupied(directory: Path, data: Path | None) -> None:
    """Only the data itself may be there already."""
    if not directory.exists():
        return
    if not directory.is_dir():
        raise InputError(f"{directory} is a file. Give a new or empty folder.")
    present = [
        path.name
        for path in sorted(directory.iterdir())
        if path.name not in (".git", ".DS_Store")
        and not (path.name == "data" and data and data.resolve().is_relative_to(path.resolve()))
    ]
    if present:
        raise InputError(
            f"{directory} already holds {some(present, 4)}, and nothing is ever overwritten. Give "
            "a new or empty folder or, in a workspace, use `medalist add`."
        )


def _requirements() -> str:
    needed = [re.split(r"[^\w.-]", r)[0] for r in requires("medalist") or [] if "extra" not in r]
    pins = "".join(f"{name}=={version(name).partition('+')[0]}\n" for name in needed)
    return f"# Made by medalist {__version__}, whose code is in src/, with these packages.\n{pins}"


def _commit(directory: Path) -> None:
    def git(*arguments: str, check: bool = True) -> str:
        done = subprocess.run(["git", *arguments], cwd=directory, capture_output=True, text=True)
        if check and done.returncode:
            raise InputError(f"git {arguments[0]} failed in {directory}: {done.stderr.strip()}")
        return done.stdout.strip()

    outer = git("rev-parse", "--show-toplevel", check=False)
    if (directory / ".git").exists():
        print(f"{directory} is a git repository already, so the workspace is its next commit.")
    else:
        if outer:
            print(
                f"{directory} is inside the repository {outer}, which is left as it is. "
                "The workspace gets a repository of its own."
            )
        git("init", "--quiet")
    # DVC's experiments are commits too, so the stand-in has to outlast this one.
    for key, value in (("user.name", "Medalist"), ("user.email", "medalist@localhost")):
        if not git("config", key, check=False):
            git("config", key, value)
            print(f"git has no {key}, so this workspace uses '{value}'. `git config` changes it.")
    git("add", "--all")
    git("-c", "commit.gpgsign=false", "commit", "--quiet", "--no-verify", "-m", "Start a workspace")
