"""Read and check one competition's data, and deal its folds."""

from src.data.competition import Competition
from src.data.rows import select
from src.prepare import prepare
from src.workspace.checkpoints import resumable
from src.workspace.files import stamp
from src.workspace.params import Params
from src.workspace.paths import Paths

from .stage import run


def main(key: str) -> None:
    params, paths = Params(), Paths(key)
    competition = params.read("competitions", key, Competition)
    facts = competition, stamp(competition.root)
    with resumable(f"prepare@{key}", [], facts) as checkpoint:
        prepared = prepare(competition, checkpoint)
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
    run(main)
