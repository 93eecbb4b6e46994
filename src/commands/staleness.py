"""Whether a stage's outputs are what `dvc repro` would make now."""

import json
import subprocess
import sys

from ..workspace.errors import InputError, some


def refuse_stale(name: str, stage: str) -> None:
    """In the workspace's folder. It changes nothing there."""

    def output(*command: str) -> str:
        done = subprocess.run([sys.executable, "-m", *command], capture_output=True, text=True)
        if done.returncode:
            raise InputError(done.stderr.strip().removeprefix("error: "))
        return done.stdout

    # `check` always counts as changed, so it is asked what it would change.
    stale = output("pipeline.check", "--stale", name).split()
    stale += json.loads(output("dvc", "status", "--json", "--with-deps", f"{stage}@{name}"))
    if stale := [each for each in dict.fromkeys(stale) if each != "check"]:
        raise InputError(f"{name} is out of date: {some(stale)} must run. Run `dvc repro` first.")
