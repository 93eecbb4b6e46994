"""Train one model on the shared folds."""

import sys
from pathlib import Path

from src.data.competition import Competition
from src.data.rows import load_rows
from src.models import read_settings
from src.validation.blending import summary
from src.validation.cross_validation import cross_validate
from src.validation.truth import Truth
from src.workspace.errors import reported
from src.workspace.files import staged_folder, write_csv, write_json
from src.workspace.params import Params
from src.workspace.paths import Paths


def main(key: str) -> None:
    params = Params()
    settings = read_settings(params, key)
    root = Path(params.read("competitions", settings.competition, Competition).data)
    paths = Paths(settings.competition)
    rows = load_rows(paths.train, root).with_embeddings(paths.embeddings, settings.embedding_keys)
    truth = Truth.load(paths.train)
    with staged_folder(paths.models / key) as folder:
        validated, curve = cross_validate(settings, rows, truth, folder)
    write_csv(paths.curve(key), curve)
    write_json(paths.metrics(key), validated.metrics)
    print(summary(key, truth.task.metric, validated.metrics))


if __name__ == "__main__":
    with reported():
        main(sys.argv[1])
