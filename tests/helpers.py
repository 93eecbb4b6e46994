"""Small generated competitions, and running the product as a user does."""

import hashlib
import json
import re
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image
from ruamel.yaml import YAML

from src.layout import recognise
from src.prepare import prepare

ROOT = Path(__file__).parent.parent
BACKBONE = "resnet18.a1_in1k"


def run(*command, cwd=None, ok=True, env=None):
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True, env=env)
    output = done.stdout + done.stderr
    assert (done.returncode == 0) == ok, output
    assert "Traceback" not in output, output
    return output


def repro(workspace, *arguments):
    """The stages that ran, but for the check of the params."""
    output = run("dvc", "repro", *arguments, cwd=workspace)
    return set(re.findall(r"Running stage '(.+)':", output)) - {"check"}


def edit_params(workspace, change):
    yaml, path = YAML(), workspace / "params.yaml"
    params = yaml.load(path)
    change(params)
    yaml.dump(params, path)


def metrics(workspace, competition, model="ensemble"):
    return json.loads((workspace / "metrics" / competition / f"{model}.json").read_text())


def read_text_table(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False)


def digests(folder):
    files = (path for path in sorted(folder.rglob("*")) if path.is_file())
    return {str(p.relative_to(folder)): hashlib.md5(p.read_bytes()).hexdigest() for p in files}


def prepared(root, **overrides):
    return prepare(recognise(root, overrides).sources().competition)


def photo(path, seed, level=128, size=32):
    """Noise around a grey level."""
    path.parent.mkdir(parents=True, exist_ok=True)
    pixels = np.random.default_rng(seed).normal(level, 20, (size, size, 3))
    Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).save(path)


def make_regression(root, train=60, test=10):
    """`height` follows the photo's brightness and `weight` follows the column `rain`."""
    random = np.random.default_rng(0)
    count = train + test
    table = pd.DataFrame({"id": [f"{row:03}" for row in range(count)]})
    light = random.uniform(60, 200, count)
    table["rain"], table["sun"] = random.normal(size=(2, count)).round(3)
    table["height"] = (light / 10 + random.normal(size=count)).round(3)
    table["weight"] = (10 + 2 * table["rain"] + 0.3 * random.normal(size=count)).round(3)
    table["height_sd"] = 0.5
    for row, id in enumerate(table["id"]):
        part = "train_images" if row < train else "test_images"
        photo(root / part / f"{id}.png", row, light[row])
    table[:train].to_csv(root / "train.csv", index=False)
    table[train:][["id", "rain", "sun"]].to_csv(root / "test.csv", index=False)
    sample = table[train:][["id", "weight", "height"]][::-1].assign(weight=0, height=0)
    sample.to_csv(root / "sample_submission.csv", index=False)
    return root


def make_class_folders(root, counts):
    for index, (name, count) in enumerate(counts.items()):
        for row in range(count):
            photo(root / name / f"{index}x{row}.png", (index, row), 40 + 50 * index)
    return root
