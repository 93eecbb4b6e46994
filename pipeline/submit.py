"""Predict one competition's test rows and write its submission."""

from src.data.competition import Competition
from src.data.rows import load_rows
from src.predictor import Predictor
from src.workspace.checkpoints import resumable
from src.workspace.files import write_parts
from src.workspace.params import Params
from src.workspace.paths import Paths

from .stage import run


def main(key: str) -> None:
    root, paths = Params().read("competitions", key, Competition).folder, Paths(key)
    predictor = Predictor(paths)
    rows = load_rows(paths.test, root)
    rows = rows.with_embeddings(paths.test_embeddings, predictor.embedding_keys)
    inputs = [paths.test, paths.test_embeddings, paths.ensemble, paths.inputs("submit")]
    inputs += [member.folder for member in predictor.members]
    with resumable(f"submit@{key}", inputs, None) as checkpoint:
        write_parts(paths.submission, predictor.csv(predictor.form, rows, True, checkpoint))
    if rows:
        print(f"Wrote {predictor.form.count(len(rows))} rows to {paths.submission}")
    else:
        print(f"{key} has no test part. Try the model with `medalist predict {key} INPUT`.")


def shared(key: str) -> bool:
    return any(member.settings.shared for member in Predictor(Paths(key)).members)


if __name__ == "__main__":
    run(main, shared)
