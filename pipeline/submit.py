"""Predict one competition's test rows and write its submission."""

import sys
from pathlib import Path

from src.data.competition import Competition
from src.data.rows import load_rows
from src.predictor import Predictor
from src.workspace.errors import reported
from src.workspace.files import write_csv
from src.workspace.params import Params
from src.workspace.paths import Paths


def main(key: str) -> None:
    root, paths = Path(Params().read("competitions", key, Competition).data), Paths(key)
    predictor = Predictor(paths)
    rows = load_rows(paths.test, root)
    rows = rows.with_embeddings(paths.test_embeddings, predictor.embedding_keys)
    table = predictor.submission(predictor.form, rows.ids, *predictor.predict(rows, outside=True))
    write_csv(paths.submission, table)
    if rows:
        print(f"Wrote {len(table)} rows to {paths.submission}")
    else:
        print(f"{key} has no test part. Try the model with `medalist predict {key} INPUT`.")


if __name__ == "__main__":
    with reported():
        main(sys.argv[1])
