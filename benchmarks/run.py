"""Score, time and peak memory from `medalist init` to the end of `dvc repro`, beside the peers.

    python benchmarks/run.py DATA [CASE ...] [--machine LETTER] [--peers PYTHON] [--repeats N]

DATA holds the sets that docs/benchmarks.md describes. With --machine, the results replace that
machine's lines of the table there. Run nothing else meanwhile.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from ruamel.yaml import YAML

HERE = Path(__file__).resolve().parent
CASES = YAML(typ="safe").load(HERE / "cases.yaml")
PAGE = HERE.parent / "docs/benchmarks.md"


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


def measure(case: dict, data: Path, workspace: Path) -> tuple[str, float, float]:
    """The score, the seconds and the gigabytes."""
    name = case["data"]
    workspace.mkdir(parents=True)
    if "unknown" in case:
        data = disguised(data / name, case["unknown"], workspace.with_suffix(".data") / name).parent
    options = ["--data", data / name, "--preset", case.get("preset", "fast")]
    options += ["--minutes", case["minutes"]] if "minutes" in case else []
    steps = [timed("medalist", "init", ".", *options, cwd=workspace)]
    edit_params(workspace, case)
    steps.append(timed("dvc", "repro", cwd=workspace))

    whole = json.loads((workspace / "metrics" / name / "ensemble.json").read_text())
    metric = YAML().load(workspace / "params.yaml")["competitions"][name]["metric"]
    score = metric + " {score:.4g} ({low:.4g} to {high:.4g})".format(**whole)
    if (solution := data / "solutions" / f"{name}.csv").exists():
        files = [workspace / "submissions" / f"{name}.csv", solution]
        said = subprocess.check_output(["medalist", "score", *files, "--metric", metric])
        score += f"; test {float(said.split()[-1]):.4g}"
    return score, sum(step[0] for step in steps), max(step[1] for step in steps)


def measure_peer(case: dict, data: Path, folder: Path, python: str) -> tuple[str, float, float]:
    """A peer prints its score last."""
    folder.mkdir(parents=True)
    costs = timed(python, HERE / "peers" / case["peer"], data / case["data"], cwd=folder)
    return (folder.parent / f"{folder.name}.log").read_text().splitlines()[-1], *costs


def record(line: str) -> None:
    """The table is in the order of the cases, with one line for each case and machine."""
    text = PAGE.read_text(encoding="utf-8")
    table = re.search(r"(?m)^\| Case \| Machine .*\n.*\n((?:\|.*\n)*)", text)
    lines = {tuple(each.split(" | ")[:2]): each for each in [*table[1].splitlines(), line]}
    order = sorted(lines, key=lambda key: (list(CASES).index(key[0].strip("|` ")), key[1]))
    rows = "".join(f"{lines[key]}\n" for key in order)
    PAGE.write_text(text[: table.start(1)] + rows + text[table.end(1) :], encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("cases", nargs="*", default=list(CASES), help=", ".join(CASES))
    parser.add_argument("--keep", type=Path, help="a folder to leave the workspaces in")
    parser.add_argument("--machine", help="its letter on the page")
    parser.add_argument("--peers", default=sys.executable, help="a Python that has their packages")
    parser.add_argument("--repeats", type=int, default=1)
    arguments = parser.parse_args()
    print(yardstick())
    with tempfile.TemporaryDirectory() as scratch:
        for key in arguments.cases:
            case, runs = CASES[key], []
            run = partial(measure_peer, python=arguments.peers) if "peer" in case else measure
            for repeat in range(arguments.repeats):
                folder = (arguments.keep or Path(scratch)).resolve() / key / str(repeat)
                runs.append(run(case, arguments.data.resolve(), folder))
            scores, seconds, memory = zip(*runs, strict=True)
            spread = " to ".join(dict.fromkeys(f"{end(seconds):.0f}" for end in (min, max)))
            cells = [f"`{key}`", arguments.machine or "", ", ".join(dict.fromkeys(scores)), spread]
            line = f"| {' | '.join(cells)} | {max(memory):.1f} | {case.get('target', '')} |"
            print(line, flush=True)
            if arguments.machine:
                record(line)


if __name__ == "__main__":
    main()
