"""Blend one competition's models."""

import json

from src.validation.blending import summary
from src.validation.ensemble import build_ensemble
from src.validation.settings import Ensemble
from src.validation.truth import Truth
from src.workspace.files import staged_folder, write_json
from src.workspace.params import Params
from src.workspace.paths import Paths

from .stage import run


def main(key: str) -> None:
    settings, paths = Params().read("ensembles", key, Ensemble), Paths(key)
    members = json.loads(paths.inputs("ensemble").read_text())["members"]
    truth = Truth.load(paths.train)
    with staged_folder(paths.ensemble) as folder:
        metrics = build_ensemble(members, settings, truth, paths.models, folder)
    write_json(paths.metrics("ensemble"), metrics)
    print(summary(f"{key} ensemble", truth.task.metric, metrics))


if __name__ == "__main__":
    run(main)
