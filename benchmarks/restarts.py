"""Kill `dvc repro` at 20 random moments, and compare what it ends with to an unbroken run.

    python benchmarks/restarts.py

It runs the four demos, which cover regression, classes, strings and drawings.
"""

import os
import random
import signal
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

from run import timed

KILLS = 20
RESULTS = ["artifacts", "metrics", "plots", "reports", "submissions"]


def results(workspace: Path) -> dict[Path, bytes]:
    files = (path for name in RESULTS for path in (workspace / name).rglob("*") if path.is_file())
    return {path.relative_to(workspace): path.read_bytes() for path in files}


def killed(workspace: Path, seconds: float) -> str | None:
    """What it printed, or None if it ended first."""
    with tempfile.TemporaryFile("w+") as log:
        options = {"stdout": log, "stderr": log, "env": os.environ | {"PYTHONUNBUFFERED": "1"}}
        process = subprocess.Popen(
            ["dvc", "repro"], cwd=workspace, start_new_session=True, **options
        )
        with suppress(subprocess.TimeoutExpired):
            process.wait(seconds)
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)
        log.seek(0)
        assert process.wait() <= 0, log.read()
        return log.read() if process.returncode else None


def main(scratch: Path) -> None:
    for name in ("unbroken", "broken"):
        subprocess.run(["medalist", "init", scratch / name], check=True, capture_output=True)
        params = scratch / name / "params.yaml"  # the demos' folds are too short for the default
        params.write_text(params.read_text().replace("compute: {", "compute: {save_seconds: 2, "))
    whole, _ = timed("dvc", "repro", cwd=scratch / "unbroken")
    moments, kills = random.Random(0), 0
    while kills < KILLS:
        seconds = 5 + moments.uniform(0, 2 * whole / KILLS)  # starting takes about five
        if (said := killed(scratch / "broken", seconds)) is None:
            break
        kills += 1
        stages = [line for line in said.splitlines() if line.startswith("Running stage")]
        print(f"After {seconds:.1f} s: {stages[-1:]}, with {said.count('goes on from')} resumed")
    timed("dvc", "repro", cwd=scratch / "broken")
    ours, theirs = results(scratch / "broken"), results(scratch / "unbroken")
    different = sorted(path for path in ours | theirs if ours.get(path) != theirs.get(path))
    print(f"{kills} kills in a run of {whole:.0f} s. Of {len(theirs)} files, changed: {different}")
    raise SystemExit(bool(different))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
