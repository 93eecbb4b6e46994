"""`medalist predict` runs this, so that a model is read by the code that trained it."""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

from src.data.competition import Competition
from src.data.new_rows import rows_from_images, rows_from_table
from src.data.table_files import SUFFIXES
from src.predictor import Predictor
from src.workspace.errors import InputError, reported, some
from src.workspace.files import staged_folder, write_parts
from src.workspace.params import Params
from src.workspace.paths import Paths


def main(key: str, source: str, output: str, images: str, explain: str) -> None:
    competition, path = Params().read("competitions", key, Competition), Path(source)
    predictor, root = Predictor(Paths(key)), competition.folder
    for target in filter(None, (output, explain)):
        if Path(target).resolve().is_relative_to(root.resolve()):
            raise InputError(f"{target} is inside the competition's data. Write it somewhere else.")
    schema, form = predictor.schema, predictor.form
    if path.suffix.lower() in SUFFIXES:
        names = [name for name in (competition.test_images, competition.train_images) if name]
        folders = [*(top / name for top in (path.parent, root) for name in names), path.parent]
        folders = [Path(images)] if images else folders
        rows, form = rows_from_table(path, competition, schema, form, folders)
    elif not competition.train_images:
        raise InputError(
            f"{key} has no images. Give a table with the columns {some(schema.kinds)}."
        )
    else:
        rows, form = rows_from_images(path, schema, form)
        if schema.kinds:
            note = "Images come without columns, which count as missing. A table predicts better."
            print(note, file=sys.stderr)
    if predictor.outside:
        print(f"New rows are predicted without {some(predictor.outside)}.", file=sys.stderr)

    if explain:
        with staged_folder(Path(explain)) as folder:
            if not predictor.explain(rows, folder):
                raise InputError(f"Only a `reader` explains, and {key} has none. Drop --explain.")

    def extras(predictions: np.ndarray, answers: np.ndarray) -> pd.DataFrame:
        if len(rows) == 1:
            print("\n".join(predictor.task.describe(predictions[0], answers[0])))
        return predictor.task.extras(predictions, answers)

    texts = predictor.csv(form, rows, seen=extras)
    if output:
        write_parts(Path(output), texts)
        print(f"Wrote {form.count(len(rows))} rows to {output}")
    else:
        sys.stdout.writelines(text for text in texts if len(rows) != 1)


if __name__ == "__main__":
    with reported():
        main(*sys.argv[1:])
