"""`medalist lr-find` runs this, so that it tests the workspace's own network."""

import sys
from pathlib import Path

from src.models import create_model
from src.models.shared.network import NetworkModel
from src.training.range_test import range_test
from src.validation.material import Material
from src.workspace.errors import InputError, reported
from src.workspace.params import Params


def main(key: str, steps: str, output: str) -> None:
    material = Material.load(Params(), key)
    model = create_model(material.settings, material.truth.task)
    if not isinstance(model, NetworkModel):
        kind = material.settings.kind
        raise InputError(f"params.yaml: models.{key} is a {kind}, not a network. Name a network.")
    split = next(material.splits())
    lesson = model.lesson(split.rows, split.labels, split.groups, split.seed)
    result = range_test(model.course(lesson), int(steps))
    path = Path(output or f"reports/{key}-rates.png")
    result.plot(key, path)
    print(f"Wrote {path}. models.{key}.rate is {model.settings.rate:g}. Suggested:")
    print(f"{result.suggestion:g}")


if __name__ == "__main__":
    with reported():
        main(*sys.argv[1:])
