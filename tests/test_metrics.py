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


@given(seeds)
def test_averages_and_weights_equal_scikit_learns(seed):
    random, weights = np.random.default_rng(seed), [0.1, 0.4, 0.5]
    chances = random.random((30, 3))
    flags = np.vstack([np.eye(3), random.random((27, 3)) < 0.4]).astype(bool)
    classes = flags.argmax(axis=1), chances.argmax(axis=1)
    for average in ("macro", "micro", "weighted"):
        assert metrics.auc(flags, chances, average) == pytest.approx(
            reference.roc_auc_score(flags, chances, average=average)
        )
        assert metrics.f1(*classes, average) == pytest.approx(
            reference.f1_score(*classes, average=average)
        )
    for average in ("macro", "micro", "weighted", "samples"):
        assert metrics.f1(flags, chances > 0.5, average) == pytest.approx(
            reference.f1_score(flags, chances > 0.5, average=average, zero_division=0)
        )
    two = flags[:, 0].astype(int), (chances[:, 0] > 0.5).astype(int)
    assert metrics.f1(*two, "binary") == pytest.approx(reference.f1_score(*two))
    assert metrics.accuracy(flags, chances > 0.5) == reference.accuracy_score(flags, chances > 0.5)
    each = [reference.log_loss(*pair) for pair in zip(flags.T, chances.T, strict=True)]
    assert metrics.log_loss(flags, chances, "macro", weights) == pytest.approx(
        np.dot(each, weights)
    )

    truth, cells = random.normal([0, 5, 9], size=(30, 3)), np.tile(weights, 30)
    assert metrics.r2(truth, chances, "macro", weights) == pytest.approx(
        reference.r2_score(truth, chances, multioutput=weights)
    )
    pooled = {"y_true": truth.ravel(), "y_pred": chances.ravel(), "sample_weight": cells}
    assert metrics.r2(truth, chances, "micro", weights) == pytest.approx(
        reference.r2_score(**pooled)
    )
    assert metrics.rmse(truth, chances, "micro", weights) == pytest.approx(
        reference.root_mean_squared_error(**pooled)
    )


def test_map_counts_the_first_right_guess():
    rankings = np.array([[0, 1, 2], [2, 1, 1], [0, 1, 3]])
    assert metrics.mean_average_precision(np.arange(3), rankings) == (1 + 1 / 2 + 0) / 3
