"""The handwritten digits that scikit-learn bundles (Alpaydin and Kaynak, UCI), as image files."""

from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image
from sklearn.datasets import load_digits

from ..workspace.errors import InputError
from . import Demo


def generate(demo: Demo, folder: Path) -> None:
    digits = load_digits()
    if demo.train + demo.test > len(digits.target):
        raise InputError(
            f"params.yaml: there are only {len(digits.target)} digits. Lower `train` or `test`."
        )
    order = np.random.default_rng(demo.seed).permutation(len(digits.target))
    ids = pd.Index([f"{row:04}" for row in range(len(order))], name="id")
    labels = pd.DataFrame({"label": digits.target[order]}, index=ids)
    greys = (digits.images[order] * 255 / 16).astype(np.uint8)

    train, test = slice(demo.train), slice(demo.train, demo.train + demo.test)
    labels.iloc[train].to_csv(folder / "train.csv")
    labels.iloc[test].to_csv(folder / "solution.csv")
    (0 * labels).iloc[test].to_csv(folder / "sample_submission.csv")
    for name, part in (("train_images", train), ("test_images", test)):
        (folder / name).mkdir()
        for id, grey in zip(ids[part], greys[part], strict=True):
            Image.fromarray(grey).save(folder / name / f"{id}.png")
