import Levenshtein
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics as reference

from src import metrics

seeds = st.integers(0, 10_000)


@given(seeds, st.integers(3, 40), st.integers(1, 4))
def test_regression_scores_equal_scikit_learns(seed, rows, targets):
    truth, answers = np.random.default_rng(seed).lognormal(size=(2, rows, targets))
    for ours, theirs in [
        (metrics.r2, reference.r2_score),
        (metrics.rmse, reference.root_mean_squared_error),
        (metrics.rmsle, reference.root_mean_squared_log_error),
        (metrics.mae, reference.mean_absolute_error),
    ]:
        assert ours(truth, answers) == pytest.approx(theirs(truth, answers))
    each = reference.r2_score(truth, answers, multioutput="raw_values")
    assert metrics.r2_each(truth, answers) == pytest.approx(each)


@pytest.mark.parametrize("answer", [1.0, 2.0])
def test_r2_of_a_constant_target(answer):
    truth, answers = np.ones((4, 1)), np.full((4, 1), answer)
    assert metrics.r2(truth, answers) == reference.r2_score(truth, answers)


@given(seeds, st.integers(2, 6))
def test_classification_scores_equal_scikit_learns(seed, classes):
    random = np.random.default_rng(seed)
    truth = np.concatenate([np.arange(classes), random.integers(classes, size=30)])
    chances = random.integers(1, 5, (len(truth), classes)).astype(float)  # with ties
    chances /= chances.sum(axis=1, keepdims=True)
    answers = chances.argmax(axis=1)
    area = reference.roc_auc_score(
        truth, chances[:, 1] if classes == 2 else chances, multi_class="ovr"
    )
    kappa = reference.cohen_kappa_score(truth, answers, weights="quadratic")
    macro = reference.f1_score(truth, answers, average="macro")
    assert metrics.accuracy(truth, answers) == reference.accuracy_score(truth, answers)
    assert metrics.f1(truth, answers) == pytest.approx(macro)
    assert metrics.qwk(truth, answers) == pytest.approx(kappa, abs=1e-12)
    assert metrics.log_loss(truth, chances) == pytest.approx(reference.log_loss(truth, chances))
    assert metrics.auc(truth, chances) == pytest.approx(area)


@given(st.lists(st.tuples(st.text("abé,"), st.text("abé,")), min_size=1))
def test_levenshtein_is_the_mean_distance(pairs):
    truth, answers = np.array(pairs, dtype=object).T
    expected = sum(Levenshtein.distance(a, b) for a, b in pairs) / len(pairs)
    assert metrics.levenshtein(truth, answers) == pytest.approx(expected)


def test_the_interval_covers_the_true_score_about_95_times_in_100():
    random, truth = np.random.default_rng(0), np.ones(150, dtype=int)
    samples = (random.random((200, 150)) < 0.7).astype(int)
    bounds = [metrics.interval(metrics.accuracy, truth, s, resamples=200) for s in samples]
    assert 0.89 < np.mean([low <= 0.7 <= high for low, high in bounds]) < 0.99


def test_copies_of_a_row_do_not_narrow_the_interval():
    truth, answers = np.random.default_rng(0).normal(size=(2, 50, 1))
    copied = np.repeat(np.arange(50), 9)
    assert metrics.interval(metrics.mae, truth[copied], answers[copied], copied) == pytest.approx(
        metrics.interval(metrics.mae, truth, answers)
    )
