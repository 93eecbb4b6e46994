"""Read and check one competition's data, and deal its folds."""

import sys

from src.data.competition import Competition
from src.data.rows import select
from src.prepare import prepare
from src.workspace.errors import reported
from src.workspace.params import Params
from src.workspace.paths import Paths


def main(key: str) -> None:
    params, paths = Params(), Paths(key)
    prepared = prepare(params.read("competitions", key, Competition))
    features, truth = list(prepared.train.columns), prepared.truth
    # A model that asks for a missing column fails now, not after the others have trained.
    for name, model in params.sections["models"].items():
        if model.get("competition") == key:
            select(features, [str(c) for c in model.get("columns", [])], f"models.{name}.columns")
    prepared.save(paths.train, paths.test)
    print(
        f"{key}: {len(truth.ids)} training rows in {truth.groups.max() + 1} unrelated groups, "
        f"{len(features)} feature columns, {len(prepared.test.columns)} test rows"
    )
    for note in prepared.notes:
        print(f"{key}: {note}")


if __name__ == "__main__":
    with reported():
        main(sys.argv[1])
