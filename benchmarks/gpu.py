"""Training images a second on a GPU, beside the loop of timm's train.py.

    python benchmarks/gpu.py [BACKBONE ...]

Both sides train from random weights on the same generated JPEGs of 512 px, with a random crop to
224 px and a flip, AdamW, bf16, channels-last and every core loading. The first epoch is not timed.
"""

import sys
import tempfile
import time
from pathlib import Path

import generated
import numpy as np
import pandas as pd
import timm
import torch
from medalist.data.images import Images
from medalist.data.rows import Rows
from medalist.models import create_model, settings_class
from medalist.tasks.classification import Classification
from medalist.tasks.scoring import Scoring
from medalist.workspace.threads import WORKERS

ROWS, BATCH, EPOCHS = 16_384, 128, 3
BACKBONES = ["resnet50.a1_in1k", "vit_small_patch16_224.augreg_in21k_ft_in1k"]


def ours(folder: Path, backbone: str, compiled: bool) -> list[float]:
    """When each epoch ended."""
    shape = {"backbone": backbone, "pretrained": False, "epochs": EPOCHS, "batch": BATCH}
    settings = settings_class("vision")(competition="c", kind="vision", compile=compiled, **shape)
    model = create_model(settings, Classification(Scoring.named("accuracy"), ["a", "b"]))
    images, ends = Images(folder, [f"{row}.jpeg" for row in range(ROWS)]), []
    rows = Rows(pd.DataFrame(index=range(ROWS)), images)
    model.fit(rows, np.arange(ROWS) % 2, watch=lambda *_: ends.append(time.perf_counter()))
    return ends


def theirs(folder: Path, backbone: str, workers: int) -> list[float]:
    model = timm.create_model(backbone, num_classes=2).cuda().to(memory_format=torch.channels_last)
    optimizer, ends = timm.optim.create_optimizer_v2(model, "adamw", 1e-3, 0.05), []
    dataset = timm.data.create_dataset("", str(folder), split="")
    plain = {"color_jitter": None, "scale": (0.6, 1), "interpolation": "bilinear"}
    loader = timm.data.create_loader(dataset, 224, BATCH, True, num_workers=workers, **plain)
    with torch.backends.cudnn.flags(enabled=True, benchmark=True, deterministic=False):
        for _ in range(EPOCHS):
            for pixels, labels in loader:
                with torch.autocast("cuda", torch.bfloat16):
                    outputs = model(pixels.contiguous(memory_format=torch.channels_last))
                    loss = torch.nn.functional.cross_entropy(outputs, labels)
                loss.backward()
                optimizer.step()
                optimizer.zero_grad()
            torch.cuda.synchronize()
            ends.append(time.perf_counter())
    return ends


def main(root: Path, backbones: list[str]) -> None:
    generated.plants(root, ROWS, 0)
    print(f"{torch.cuda.get_device_name()}, {WORKERS} cores, torch {torch.__version__}")
    runs = {"timm": (theirs, WORKERS), "ours": (ours, False), "ours, compiled": (ours, True)}
    for backbone in backbones:
        for name, (train, option) in runs.items():
            start = time.perf_counter()
            ends = train(root / "train_images", backbone, option)
            speeds = " and ".join(f"{ROWS / seconds:.0f}" for seconds in np.diff(ends))
            print(f"| {backbone} | {name} | {speeds} | {ends[0] - start:.0f} s |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), sys.argv[1:] or BACKBONES)
