"""Train one model on the shared folds."""

import sys

from src.validation.blending import summary
from src.validation.cross_validation import cross_validate
from src.validation.material import Material
from src.workspace.errors import reported
from src.workspace.files import staged_folder, write_csv, write_json
from src.workspace.params import Params
from src.workspace.paths import Paths


def main(key: str) -> None:
    material = Material.load(Params(), key)
    paths = Paths(material.settings.competition)
    with staged_folder(paths.models / key) as folder:
        validated, curve = cross_validate(material, folder)
    write_csv(paths.curve(key), curve)
    write_json(paths.metrics(key), validated.metrics)
    print(summary(key, material.truth.task.metric, validated.metrics))


if __name__ == "__main__":
    with reported():
        main(sys.argv[1])
