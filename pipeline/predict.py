"""`medalist predict` runs this, so that a model is read by the code that trained it."""

import sys
from dataclasses import replace
from pathlib import Path

import pandas as pd

from src.backbones.embed import embed
from src.backbones.settings import Embedding
from src.data import tables
from src.data.competition import Competition
from src.data.new_rows import rows_from_images, rows_from_table
from src.data.rows import load_rows
from src.predictor import Predictor
from src.workspace.errors import InputError, reported, some
from src.workspace.files import read_manifest, staged_folder, write_csv
from src.workspace.params import Params
from src.workspace.paths import Paths


def main(key: str, source: str, output: str, images: str, explain: str) -> None:
    competition, paths, path = (
        Params().read("competitions", key, Competition),
        Paths(key),
        Path(source),
    )
    predictor, root = Predictor(paths), Path(competition.data)
    for target in filter(None, (output, explain)):
        if Path(target).resolve().is_relative_to(root.resolve()):
            raise InputError(f"{target} is inside the competition's data. Write it somewhere else.")
    features = list(load_rows(paths.train, root).columns)
    if path.suffix.lower() in tables.SUFFIXES:
        names = [name for name in (competition.test_images, competition.train_images) if name]
        folders = [Path(images)] if images else [p / n for p in (path.parent, root) for n in names]
        folders = folders if images else [*folders, path.parent]
        rows = rows_from_table(
            path, features, predictor.form, folders if names else None, competition.reads_text
        )
    elif not competition.train_images:
        raise InputError(f"{key} has no images. Give a table with the columns {some(features)}.")
    else:
        rows = rows_from_images(path, features, predictor.form)
        if features:
            note = "Images come without columns, which count as missing. A table predicts better."
            print(note, file=sys.stderr)

    embeddings = {}
    for name in predictor.embedding_keys if rows else ():
        settings = Embedding.model_validate(read_manifest(paths.embeddings / name)["settings"])
        embeddings[name] = embed(settings, rows.pictures)
    if explain:
        with staged_folder(Path(explain)) as folder:
            if not predictor.explain(rows, folder):
                raise InputError(f"Only a `reader` explains, and {key} has none. Drop --explain.")
    predictions = predictor.predict(replace(rows, embeddings=embeddings))
    answers = predictor.blend.decide(predictions)

    if len(rows) == 1:
        print("\n".join(predictor.task.describe(predictions[0], answers[0])))
    table = predictor.submission(rows.ids, predictions)
    table = pd.concat([table, predictor.task.extras(predictions, answers)], axis=1)
    if output:
        write_csv(Path(output), table)
        print(f"Wrote {len(rows)} rows to {output}")
    elif len(rows) != 1:
        print(table.to_csv(index=False), end="")


if __name__ == "__main__":
    with reported():
        main(*sys.argv[1:])
