"""Each stage's time and peak memory on generated data, at a tenth of full size and at full size.

    python benchmarks/size.py FOLDER [plants|drawings ...]

The data, 5 GB of it, is generated in FOLDER and kept there. The models are small.
"""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import generated
from ruamel.yaml import YAML
from run import timed

SIZES = {"plants": (55_000, 6_500), "drawings": (360_000, 40_000)}
BACKBONE = "resnet18.a1_in1k"
CAPTIONER = {"competition": "c", "kind": "captioner", "reads": "train", "folds": 1, "epochs": 1}
CAPTIONER |= {"backbone": BACKBONE, "size": [16, 32], "stage": 1, "grey": True, "checks": 1}
CAPTIONER |= {"width": 16, "depth": 1, "heads": 1, "feed_forward": 16, "batch": 256, "rate": 0.01}


def shrink(workspace: Path) -> list[list[str]]:
    """Put small models in params.yaml. Returns the stages, in order."""
    yaml, path = YAML(), workspace / "params.yaml"
    params = yaml.load(path)
    for embedding in params["embeddings"].values():
        embedding.update(backbone=BACKBONE, size=32)
    if params["drawings"]:
        params["drawings"], params["models"] = {}, {"captioner": CAPTIONER}
        params["ensembles"]["c"]["members"] = ["captioner"]
    yaml.dump(params, path)
    embeddings = [
        ["embed", key, part] for key in params["embeddings"] for part in ("train", "test")
    ]
    models = [["train", key] for key in params["models"]]
    ends = [[stage, "c"] for stage in ("ensemble", "submit", "report")]
    return [["check"], ["prepare", "c"], *embeddings, *models, *ends]


def measure(folder: Path, name: str, train: int, test: int) -> dict[str, tuple[float, float]]:
    data, workspace = folder / f"{name}{train + test}", folder / f"{name}{train + test}-workspace"
    if not data.exists():
        getattr(generated, name)(data, train, test)
    shutil.rmtree(workspace, ignore_errors=True)
    workspace.mkdir()
    results = {"init": timed("medalist", "init", ".", "--data", data, "--name", "c", cwd=workspace)}
    for stage, *arguments in shrink(workspace):
        command = sys.executable, "-m", f"pipeline.{stage}", *arguments
        results[" ".join([stage, *arguments]).removesuffix(" c")] = timed(*command, cwd=workspace)
    results["dvc commit"] = timed("dvc", "commit", "--force", cwd=workspace)
    results["dvc repro, with nothing changed"] = timed("dvc", "repro", cwd=workspace)

    image = next(path for path in data.rglob("*") if path.suffix in (".png", ".jpeg"))
    image.write_bytes(image.read_bytes() + b"\0")
    subprocess.run(["dvc", "repro", "--quiet", "check"], cwd=workspace, check=True)
    stale = subprocess.check_output(["dvc", "status", "--json"], cwd=workspace)
    assert "prepare@c" in json.loads(stale), "a changed image went unnoticed"
    for path in sorted((workspace / "metrics/c").glob("*.json")):
        scores = json.loads(path.read_text()).items()
        print(
            data.name,
            path.stem,
            {k: v for k, v in scores if k.startswith(("score", "low", "high"))},
        )
    return results


def main(folder: Path, names: list[str]) -> None:
    for name in names:
        train, test = SIZES[name]
        small = measure(folder, name, train // 10, test // 10)
        for stage, (seconds, memory) in measure(folder, name, train, test).items():
            tenth = small[stage][0]
            figures = f"{tenth:.1f} | {seconds:.1f} | {seconds / tenth:.1f} | {memory:.1f}"
            print(f"| {name} | {stage} | {figures} |", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), sys.argv[2:] or list(SIZES))
