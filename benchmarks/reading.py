"""A trained BMS workspace on turned and printed drawings, beside OSRA if that is installed.

    python benchmarks/reading.py DATA WORKSPACE

`run.py DATA bms-fast --keep FOLDER` leaves one in FOLDER/bms-fast/0. Speeds include all start-up.
"""

import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import Levenshtein
import pandas as pd
from PIL import Image
from run import timed

OSRA_ROWS = 100  # of each set, as it is slow


def scores(answers: pd.Series, labels: pd.Series) -> str:
    distances = answers.combine(labels[answers.index], Levenshtein.distance)
    return f"{distances.mean():.2f}, {(distances == 0).mean():.1%} exact"


def osra(file: Path) -> str:
    from rdkit import Chem, rdBase

    lines = subprocess.run(["osra", file], capture_output=True, text=True).stdout.split()
    with rdBase.BlockLogs():
        molecule = Chem.MolFromSmiles(max(lines, key=len, default=""))
        return (molecule and Chem.MolToInchi(molecule)) or ""


def main(data: Path, workspace: Path, scratch: Path) -> None:
    for file in (data / "bms/train").rglob("*.png"):
        Image.open(file).rotate(90, expand=True).save(scratch / file.name)
    sets = {
        "bms": (data / "bms/train", data / "bms/train_labels.csv"),
        "bms, turned": (scratch, data / "bms/train_labels.csv"),
        **{name: (data / name, data / f"solutions/{name}.csv") for name in ("uspto", "uob")},
    }
    for name, (folder, solution) in sets.items():
        labels, output = pd.read_csv(solution, index_col=0)["InChI"], scratch / "out.csv"
        seconds, _ = timed("medalist", "predict", "bms", folder, "-o", output, cwd=workspace)
        answers = pd.read_csv(output, index_col=0)["InChI"]
        line = f"| {name} | {scores(answers, labels)} | {len(answers) / seconds:.0f} a second |"
        if shutil.which("osra") and folder != scratch:
            files, start = sorted(folder.rglob("*.png")), time.perf_counter()
            files = files[:: len(files) // OSRA_ROWS]
            with ThreadPoolExecutor(2) as pool:
                theirs = pd.Series(list(pool.map(osra, files)), [file.stem for file in files])
            speed = len(files) / (time.perf_counter() - start)
            line += f" OSRA {scores(theirs, labels)} | {speed:.1f} a second |"
            line += f" ours on those: {scores(answers[theirs.index], labels)} |"
        print(line, flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve(), Path(folder))
