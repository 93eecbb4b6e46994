"""The whole way from a test part's files to its submission, for data that `prepare` never saw."""

import sys
from pathlib import Path

import pandas as pd

from ..data.competition import Competition
from ..data.parts import Listed, checked, list_test
from ..data.sources import PLACEHOLDER, Sources
from ..data.submission import Form
from ..predictor import Predictor
from ..workspace.errors import InputError
from ..workspace.files import write_parts
from ..workspace.paths import Paths


def predict_test_part(name: str, competition: Competition, output: Path) -> int:
    """Returns the number of rows."""
    if not Path(competition.data).is_dir():
        raise InputError(f"{competition.data} is not a folder. Give the competition's folder.")
    predictor = Predictor(Paths(name))
    known = pd.read_parquet(predictor.paths.test / "rows.parquet").set_index("_id")
    listed, form = _listed(_with_test_part(competition), predictor, known.index.tolist())
    (part,) = checked(competition.root, predictor.schema, [listed])
    rows = part.rows(competition.root)
    # Predictions from outside are of the test rows that there were, and of no others.
    outside = known.equals(rows.columns.rename_axis("_id"))
    write_parts(output, predictor.csv(form, rows, outside))
    return form.count(len(rows))


def _with_test_part(competition: Competition) -> Competition:
    """For one that had none, the usual names are tried."""
    if competition.test or competition.test_images:
        return competition
    root = competition.root
    folder = next(name for name in ("test_images", "test", ".") if (root / name).is_dir())
    table = "test.csv" if (root / "test.csv").exists() or not competition.train_images else None
    found = {"test": table, "test_images": competition.train_images and folder}
    return competition.model_copy(update=found)


def _listed(competition: Competition, predictor: Predictor, old: list[str]) -> tuple[Listed, Form]:
    """The sample may have gone, or stayed as it was, when the test part was replaced."""

    def by(sample: str | None) -> tuple[Listed, Form]:
        sources = Sources(competition.model_copy(update={"sample": sample}))
        return list_test(sources, predictor.schema, predictor.form)

    # In a folder that train shares, only the sample tells which images are test's.
    if not competition.sample or (
        competition.test is None and competition.test_images == competition.train_images
    ):
        return by(competition.sample)
    try:
        found = by(competition.sample)
        ids = found[0].columns.index.tolist()
        if ids != old or len(ids) >= PLACEHOLDER or len(by(None)[0].columns) == len(ids):
            return found
        trouble = "The sample is still the placeholder's."
    except InputError as error:
        trouble = str(error)
    found = by(None)
    print(f"{trouble}\nGoing by the test part alone, without the sample.", file=sys.stderr)
    return found
