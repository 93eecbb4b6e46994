"""A competitor's own metric, folds and predictions, and what columns become."""

from pathlib import Path

import lookalikes
import numpy as np
import pandas as pd
import pytest
from helpers import edit_params, read_text_table
from stages import keep_models, medalist, run_stages, start

from src.data.rows import Rows
from src.models import create_model, settings_class
from src.tasks import Scoring
from src.tasks.regression import Regression
from src.validation.truth import Truth

PINBALL = """import numpy as np
def score(truth, numbers):
    return np.maximum(0.9 * (truth - numbers), 0.1 * (numbers - truth)).mean()
"""
COSTS = """def score(truth, labels):
    return (30 * ((truth == 1) & (labels == 0)) + ((truth == 0) & (labels == 1))).mean()
"""


def test_the_blend_follows_a_metric_of_the_users(tmp_path, monkeypatch):
    solution = lookalikes.houses(tmp_path / "data")
    (tmp_path / "pinball.py").write_text(PINBALL)
    start(monkeypatch, tmp_path / "ws", tmp_path / "data", "--metric", tmp_path / "pinball.py")
    (tmp_path / "pinball.py").unlink()
    keep_models("column_linear")
    scores, submission = run_stages()
    over = submission["SalePrice"].astype(float).to_numpy() > solution["SalePrice"].to_numpy()
    assert 0.8 < over.mean() < 0.98
    assert scores["low"] < scores["score"] < scores["high"] < 5000


def test_the_threshold_follows_a_metric_of_the_users(tmp_path, monkeypatch):
    lookalikes.titanic(tmp_path / "data")
    (tmp_path / "costs.py").write_text(COSTS)
    start(monkeypatch, tmp_path / "ws", tmp_path / "data", "--metric", tmp_path / "costs.py")
    keep_models("column_linear")
    assert (run_stages()[1]["Survived"] == "1").mean() > 0.9  # two thirds, under accuracy


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("def score(truth, y): ...", "Name it one of: numbers, labels"),
        ("def metric(truth, numbers): ...", "has no function `score`"),
        ("def score(truth, numbers):\n    return 1 / 0", "line 2: ZeroDivisionError"),
        ("def score(truth, numbers):\n    return 1", "Make it tell them apart"),
    ],
)
def test_a_broken_metric_is_named(tmp_path, code, message):
    lookalikes.houses(tmp_path / "data")
    (tmp_path / "m.py").write_text(code)
    options = "--data", tmp_path / "data", "--metric", tmp_path / "m.py"
    assert message in medalist("init", tmp_path / "ws", *options, ok=False)


def test_guesses_are_ranked_under_map(tmp_path, monkeypatch):
    solution = lookalikes.leaves(tmp_path / "data", test=10)
    start(monkeypatch, tmp_path / "ws", tmp_path / "data", "--metric", "map@3")
    scores, submission = run_stages()
    assert all(len(set(cell.split())) == 3 for cell in submission["label"])
    solution.to_csv("truth.csv", index=False)
    said = medalist("score", "submissions/c.csv", "truth.csv", "--metric", "map@3")
    assert float(said.split()[-1]) > 0.6 and scores["score"] > scores["accuracy"]


def test_own_folds_are_used_and_outside_predictions_join(tmp_path, monkeypatch):
    solution = lookalikes.houses(data := tmp_path / "data")
    train = read_text_table(data / "train.csv")
    train[["Id"]].assign(fold=train.index % 3 + 1).to_csv(tmp_path / "folds.csv", index=False)
    start(monkeypatch, tmp_path / "ws", data, "--set", f"folds_file={tmp_path / 'folds.csv'}")
    keep_models("column_linear")
    train[["Id", "SalePrice"]][::-1].to_csv("oof.csv", index=False)
    solution.to_csv("theirs.csv", index=False)
    outside = {"oracle": {"oof": "oof.csv", "test": "theirs.csv"}}
    edit_params(Path(), lambda params: params["ensembles"]["c"].update(outside=outside))
    scores, submission = run_stages()
    truth = Truth.load(Path("artifacts/c/train"))
    assert (truth.folds == (truth.ids.astype(int) - 1) % 3).all()
    assert scores["weights"]["oracle"] > 0.95
    wanted = solution["SalePrice"].to_numpy()
    assert np.median(abs(submission["SalePrice"].astype(float) / wanted - 1)) < 0.002


def fitted_linear(columns, labels):
    settings = settings_class("linear")(competition="c", kind="linear", columns=["*"])
    model = create_model(settings, Regression(Scoring.named("r2"), ["y"]))
    return model.fit(Rows(columns[:2000]), labels[:2000])


def test_a_category_of_many_values_is_learned_without_a_rows_own_label():
    random = np.random.default_rng(0)
    shops, effects = random.integers(300, size=3000), random.normal(size=300)
    columns = pd.DataFrame({"shop": shops.astype(str), "x": random.normal(size=3000)})
    labels = (effects[shops] + 0.3 * random.normal(size=3000))[:, None]
    model = fitted_linear(columns, labels)
    assert model.task.score(labels[2000:], model.predict(Rows(columns[2000:]))) > 0.7
    noise = random.permutation(labels)
    model = fitted_linear(columns, noise)
    assert model.task.score(noise[:2000], model.predict(Rows(columns[:2000]))) < 0.05


def test_a_gap_is_information():
    gaps = np.arange(3000) % 3 == 0
    columns = pd.DataFrame({"x": np.where(gaps, np.nan, np.arange(3000) % 7)})
    model = fitted_linear(columns, gaps[:, None] * 1.0)
    assert model.task.score(gaps[2000:, None] * 1.0, model.predict(Rows(columns[2000:]))) > 0.99
