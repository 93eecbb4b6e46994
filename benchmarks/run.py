"""Score, time and peak memory from `medalist init` to the end of `dvc repro`.

    python benchmarks/run.py DATA [CASE ...]

DATA holds the sets that docs/benchmarks.md describes. Run nothing else meanwhile.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from ruamel.yaml import YAML

CASES = YAML(typ="safe").load(Path(__file__).with_name("cases.yaml"))


def timed(*command: object, cwd: Path) -> tuple[float, float]:
    """Seconds, and the gigabytes of the largest process."""
    start = time.perf_counter()
    with open(cwd.parent / f"{cwd.name}.log", "a") as log:
        process = subprocess.Popen(list(map(str, command)), cwd=cwd, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{command} failed:\n{Path(log.name).read_text()[-2000:]}")
    return time.perf_counter() - start, usage.ru_maxrss / 2**20


def yardstick() -> str:
    """How fast the machine is just now, for figures from shared or throttled cores."""
    setup = (
        "import torch; from medalist.training.device import hardware; "
        "a = torch.randn(2048, 2048).to(hardware().dtype); a @ a"
    )
    code = f"import timeit; print(timeit.timeit('a @ a', {setup!r}, number=20))"
    seconds = float(subprocess.check_output([sys.executable, "-c", code]))
    return f"{20 * 2 * 2048**3 / seconds / 1e9:.0f} GFLOPS"


def edit_params(workspace: Path, case: dict) -> None:
    yaml, path, name = YAML(), workspace / "params.yaml", case["data"]
    params = yaml.load(path)
    if "models" in case:
        params["ensembles"][name]["members"] = list(case["models"])
        for section in ("embeddings", "drawings", "models"):
            entries = case.get(section, {}).items()
            params[section] = {key: {"competition": name} | entry for key, entry in entries}
    for model in params["models"].values():
        model.update(case.get("set", {}))
    yaml.dump(params, path)


def disguised(source: Path, folders: list[str], target: Path) -> Path:
    """Under other column names, and with only these of its image folders."""
    target.mkdir(parents=True)
    for table in source.glob("*.csv"):
        header, _, rows = table.read_text().partition("\n")
        (target / table.name).write_text(f"{header.replace('SOIL_', 'GROUND_')}\n{rows}")
    for folder in folders:
        shutil.copytree(source / folder, target / folder)
    return target


def measure(case: dict, data: Path, workspace: Path) -> str:
    name = case["data"]
    workspace.mkdir(parents=True)
    if "unknown" in case:
        data = disguised(data / name, case["unknown"], workspace.with_suffix(".data") / name).parent
    options = ["--data", data / name, "--preset", case.get("preset", "fast")]
    options += ["--minutes", case["minutes"]] if "minutes" in case else []
    steps = [timed("medalist", "init", ".", *options, cwd=workspace)]
    edit_params(workspace, case)
    steps.append(timed("dvc", "repro", cwd=workspace))

    files = sorted((workspace / "metrics" / name).glob("*.json"))
    models = {file.stem: json.loads(file.read_text()) for file in files}
    whole = models.pop("ensemble")
    score = "{score:.4g} ({low:.4g} to {high:.4g}) on {rows}".format(**whole)
    if (solution := data / "solutions" / f"{name}.csv").exists():
        metric = YAML().load(workspace / "params.yaml")["competitions"][name]["metric"]
        files = [workspace / "submissions" / f"{name}.csv", solution]
        said = subprocess.check_output(["medalist", "score", *files, "--metric", metric])
        score += f"; test {float(said.split()[-1]):.4g}"
    seconds, memory = sum(step[0] for step in steps), max(step[1] for step in steps)
    members = ", ".join(f"{key} {each['score']:.3g}" for key, each in models.items())
    return f"{score} | {seconds:.0f} s | {memory:.1f} GB | {members}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("cases", nargs="*", default=list(CASES), help=", ".join(CASES))
    parser.add_argument("--keep", type=Path, help="a folder to leave the workspaces in")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for key in arguments.cases:
            workspace = (arguments.keep or Path(scratch)).resolve() / key
            result = measure(CASES[key], arguments.data.resolve(), workspace)
            print(f"| `{key}` | {result} | {yardstick()} |", flush=True)


if __name__ == "__main__":
    main()
