"""Can the score be fooled, and how long do reruns take? On the plants set, with `fast`.

python benchmarks/trust.py DATA
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from ruamel.yaml import YAML
from run import timed
from sklearn.metrics import r2_score

TRAITS = ["X4", "X11", "X18", "X26", "X50", "X3112"]
LABELS = [f"{trait}_mean" for trait in TRAITS]


def main(data: Path, scratch: Path) -> None:
    root, workspace = shutil.copytree(data / "plants", scratch / "plants"), scratch / "ws"
    clean = pd.read_csv(root / "train.csv", dtype={"id": str}).set_index("id")
    workspace.mkdir()
    timed("medalist", "init", ".", "--data", root, cwd=workspace)

    def predictions(table: pd.DataFrame) -> pd.DataFrame:
        table.to_csv(root / "train.csv")
        timed("dvc", "repro", "ensemble", cwd=workspace)
        return pd.read_parquet(workspace / "artifacts/plants/ensemble/oof.parquet")[TRAITS]

    before = predictions(clean)
    timed("dvc", "repro", cwd=workspace)
    print(f"nothing changed: {timed('dvc', 'repro', cwd=workspace)[0]:.1f} s")
    original = (workspace / "params.yaml").read_text()
    params = YAML().load(original)
    params["models"]["soil"]["dropout"] = 0.3
    YAML().dump(params, workspace / "params.yaml")
    print(f"soil changed: {timed('dvc', 'repro', cwd=workspace)[0]:.1f} s")
    (workspace / "params.yaml").write_text(original)

    wild, spoilt = pd.read_csv(data / "plants_rows_without_photos.csv"), clean.copy()
    for id, label in zip(clean.index, ["X18_mean", "X26_mean", "X3112_mean"], strict=False):
        spoilt.loc[id, label] = wild[label].max()
    others = clean.index[3:]
    for name, each in (("clean", before), ("three absurd labels", predictions(spoilt))):
        print(f"{name}, other rows: {r2_score(clean.loc[others, LABELS], each.loc[others]):.4f}")

    shuffled = clean.copy()
    shuffled[LABELS] = np.random.default_rng(0).permutation(clean[LABELS].to_numpy())
    for image in list((root / "train_images").iterdir()):
        shutil.copy(image, image.with_name(f"9{image.name}"))
    predictions(pd.concat([shuffled, shuffled.set_axis("9" + shuffled.index)]))
    score = json.loads((workspace / "metrics/plants/ensemble.json").read_text())["score"]
    print(f"shuffled labels, every row twice: {score:.4f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1]).resolve(), Path(folder))
