"""Frozen DINOv2-S and CatBoost on the plants set: ninth place's method, with a small backbone.

    python benchmarks/peers/dinov2_catboost.py DATA/plants

It needs timm, catboost and scikit-learn. Like Medalist, it validates on five folds and predicts
the test rows.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
import timm
import torch
from catboost import CatBoostRegressor
from PIL import Image
from sklearn.metrics import r2_score
from sklearn.model_selection import KFold


def main(root: Path) -> None:
    model = timm.create_model("vit_small_patch14_dinov2.lvd142m", True, img_size=224).eval()
    config = timm.data.resolve_model_data_config(model) | {"input_size": (3, 224, 224)}
    transform = timm.data.create_transform(**config)
    tables = {part: pd.read_csv(root / f"{part}.csv", index_col=0) for part in ("train", "test")}

    def features(part: str) -> np.ndarray:
        files = [root / f"{part}_images/{id}.jpeg" for id in tables[part].index]
        pixels = torch.stack([transform(Image.open(file).convert("RGB")) for file in files])
        bf16 = torch.cpu._is_avx512_bf16_supported()
        with torch.inference_mode(), torch.autocast("cpu", torch.bfloat16, enabled=bf16):
            seen = torch.cat([model(batch).float() for batch in pixels.split(16)])
        return np.hstack([seen, tables[part][tables["test"].columns]])

    x, test = features("train"), features("test")
    y = tables["train"].filter(regex=r"^X\d+_mean$").to_numpy()
    held_out, submission = np.empty_like(y), np.zeros((len(test), y.shape[1]))
    for train, valid in KFold(5, shuffle=True, random_state=0).split(x):
        for target in range(y.shape[1]):
            trees = CatBoostRegressor(300, depth=4, border_count=32, allow_writing_files=False)
            trees.fit(x[train], y[train, target], verbose=False)
            held_out[valid, target] = trees.predict(x[valid])
            submission[:, target] += trees.predict(test) / 5
    print(f"r2 {r2_score(y, held_out):.3f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
