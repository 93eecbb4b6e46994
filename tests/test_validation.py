"""Scores that can be trusted, and blends that serve the metric."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from src.data.rows import Rows
from src.data.submission import Form
from src.models import settings_class
from src.tasks import Scoring
from src.tasks.classification import Classification, display_name, softmax
from src.tasks.regression import Regression
from src.validation.blending import validate
from src.validation.cross_validation import cross_validate
from src.validation.material import Material
from src.validation.truth import Truth
from src.workspace.errors import InputError

ROWS = 600
IDS = np.array([str(row) for row in range(ROWS)])
R2 = Regression(Scoring.named("r2"), ["y"])


def truth_of(task, labels):
    return Truth(task, IDS, labels, np.arange(ROWS) % 5, np.arange(ROWS))


def blended(truth, *members, method="weighted"):
    return validate(truth, [pd.DataFrame(member, IDS) for member in members], method)


@pytest.fixture
def skewed():
    random = np.random.default_rng(0)
    x = random.normal(size=(ROWS, 3))
    labels = np.exp(0.5 * x[:, :1] + 0.5 * random.normal(size=(ROWS, 1)))
    return Rows(pd.DataFrame(x, IDS, list("abc"))), labels


def trained(rows, labels, folder, **changes):
    settings = settings_class("kernel")(competition="c", kind="kernel", columns=["*"], **changes)
    return cross_validate(Material(settings, rows, truth_of(R2, labels)), folder)[0]


@pytest.mark.parametrize("scale", ["log", "sqrt"])
def test_a_bent_scale_comes_back_without_bias(skewed, tmp_path, scale):
    rows, labels = skewed
    predictions = trained(rows, labels, tmp_path, transform=scale).predictions
    assert predictions["y"].mean() == pytest.approx(labels.mean(), rel=0.02)


def test_absurd_labels_are_scored_but_teach_nothing(skewed, tmp_path):
    rows, labels = skewed
    absurd = labels.copy()
    absurd[:3, 0] = 2.7e8, 2.2e10, -5e4
    clean, spoilt = trained(rows, labels, tmp_path), trained(rows, absurd, tmp_path)
    assert spoilt.metrics["rows"] == ROWS and spoilt.metrics["implausible_rows"] >= 3
    assert spoilt.metrics["score"] < 0.01
    assert spoilt.metrics["score_plausible"] > clean.metrics["score_plausible"] - 0.01


def test_a_model_on_fewer_folds_is_scored_on_those(skewed, tmp_path):
    rows, labels = skewed
    few, every = trained(rows, labels, tmp_path, folds=1), trained(rows, labels, tmp_path)
    both = validate(truth_of(R2, labels), [few.predictions, every.predictions])
    assert few.metrics["rows"] == both.metrics["rows"] == ROWS / 5


def test_a_rows_own_label_never_moves_its_blend():
    random = np.random.default_rng(0)
    labels = random.normal(size=(ROWS, 1))
    members = labels + random.normal(size=(3, ROWS, 1))
    moved = np.where(np.arange(ROWS)[:, None] % 5 == 0, -labels, labels)
    before, after = (blended(truth_of(R2, y), *members).predictions for y in (labels, moved))
    assert before[::5].equals(after[::5]) and not before.equals(after)


def test_weights_follow_each_targets_best_member():
    random = np.random.default_rng(0)
    labels, noise = random.normal(size=(2, ROWS, 2))
    members = np.where([True, False], labels, noise), np.where([False, True], labels, noise)
    truth = truth_of(Regression(Scoring.named("r2"), ["a", "b"]), labels)
    weighted, mean = blended(truth, *members, -labels + 9 * noise), blended(truth, *members)
    assert np.min(weighted.blend.weights) >= 0
    assert np.argmax(mean.blend.weights, axis=1).tolist() == [0, 1]
    plain = blended(truth, *members, method="mean")
    assert plain.predictions.to_numpy() == pytest.approx(np.mean(members, axis=0))
    assert mean.metrics["score"] > plain.metrics["score"] + 0.1


@given(st.integers(0, 999), st.sampled_from(["none", "sqrt", "log", "auto"]), st.floats(-5, 5))
def test_coding_a_target_loses_nothing(seed, scale, shift):
    labels = np.random.default_rng(seed).lognormal(size=(30, 1)) + shift
    coding = R2.coding(labels, scale)
    assert R2.decode(R2.encode(labels, coding), coding) == pytest.approx(labels, abs=1e-4)


@pytest.fixture
def classes():
    """True chances of three ordered classes, the last of them rare, and labels drawn from them."""
    random = np.random.default_rng(0)
    chances = softmax(random.normal(size=(ROWS, 1)) * [-0.8, 0, 0.8] + [1.5, 0, -1])
    return chances, (random.random((ROWS, 1)) > chances.cumsum(axis=1)).sum(axis=1)


def test_overconfidence_is_calibrated_away(classes):
    (chances, labels), task = classes, Classification(Scoring.named("log_loss"), list("abc"))
    score = blended(truth_of(task, labels), softmax(5 * np.log(chances))).metrics["score"]
    assert score == pytest.approx(task.score(labels, chances), abs=0.01)


@pytest.mark.parametrize("metric", ["f1", "qwk"])
def test_answers_serve_the_metric_better_than_the_likeliest_class(classes, metric):
    (chances, labels), task = classes, Classification(Scoring.named(metric), list("012"))
    score = blended(truth_of(task, labels), chances).metrics["score"]
    assert score > task.score(labels, chances.argmax(axis=1)) + 0.02


def test_the_sample_decides_between_labels_and_probabilities():
    task, chances = (
        Classification(Scoring.named("accuracy"), ["007", "None"]),
        np.array([[0.2, 0.8]]),
    )
    answers = np.array([1])
    assert task.cells(["x"], chances, answers).to_dict("list") == {"x": ["None"]}
    assert task.cells(["None", "007"], chances, answers).to_numpy().tolist() == [[0.8, 0.2]]
    assert replace(task, scoring=Scoring.named("auc")).cells(["x"], chances, chances)[
        "x"
    ].tolist() == [0.8]
    assert display_name("n02099601-golden_retriever") == "Golden Retriever"


def test_a_value_that_is_not_finite_never_reaches_a_submission():
    with pytest.raises(InputError, match="for b is not finite"):
        Form(["id", "y"], "id", True).fill(["a", "b"], pd.DataFrame({"y": [1, np.inf]}))
