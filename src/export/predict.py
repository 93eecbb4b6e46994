"""The whole way from a test part's files to its submission, for data that `prepare` never saw."""

import sys
from pathlib import Path

import pandas as pd

from ..data.competition import Competition
from ..data.parts import Listed, checked, list_test
from ..data.sources import Sources
from ..data.submission import Form
from ..predictor import Predictor
from ..workspace.errors import InputError
from ..workspace.paths import Paths


def predict_test_part(name: str, competition: Competition) -> pd.DataFrame:
    if not Path(competition.data).is_dir():
        raise InputError(f"{competition.data} is not a folder. Give the competition's folder.")
    predictor = Predictor(Paths(name))
    listed, form = _listed(competition, predictor)
    (part,) = checked(competition.root, predictor.schema, listed)
    rows = predictor.embedded(part.rows(competition.root))
    # Predictions from outside are of the test rows that there were, and of no others.
    known = pd.read_parquet(predictor.paths.test / "rows.parquet").set_index("_id")
    outside = known.index.tolist() == rows.ids and known.equals(rows.columns.rename_axis("_id"))
    return predictor.submission(form, rows.ids, *predictor.predict(rows, outside))


def _listed(competition: Competition, predictor: Predictor) -> tuple[Listed, Form]:
    """A placeholder's sample may have stayed, or gone, when the test part was replaced."""

    def without(*tables: str) -> tuple[Listed, Form]:
        settings = competition.model_copy(update=dict.fromkeys(tables))
        return list_test(Sources(settings), predictor.schema, predictor.form)

    if (
        competition.test is None and competition.test_images is None
    ):  # then it is a folder of images
        competition = competition.model_copy(update={"test_images": "."})
    try:
        return without()
    except InputError as error:
        if competition.sample is None:
            raise
        found = without("sample")
        print(f"{error}\nGoing by the test part alone, without the sample.", file=sys.stderr)
        return found
