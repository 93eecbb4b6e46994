import numpy as np
import pytest

from src.tasks import Scoring
from src.tasks.regression import Regression
from src.validation import comparison
from src.validation.truth import Truth


def verdicts(trials, handicap, copies=1):
    """Two models whose errors are partly shared. Each row may be there several times."""
    random, task = np.random.default_rng(0), Regression(Scoring.named("mae"), ["y"])
    groups = np.repeat(np.arange(80), copies)
    for _ in range(trials):
        labels, shared, first, second = random.normal(size=(4, 80, 1))[:, groups]
        truth = Truth(task, groups, labels, groups % 5, groups)
        first, second = labels + shared + 0.5 * first, labels + shared + 0.5 * handicap * second
        yield comparison.compare(truth, first, second).winner


@pytest.mark.parametrize("copies", [1, 4])
def test_equal_models_are_told_apart_about_one_time_in_twenty(monkeypatch, copies):
    monkeypatch.setattr(comparison, "RESAMPLES", 200)
    assert 0.025 < np.mean([each is not None for each in verdicts(240, 1, copies)]) < 0.1


def test_the_better_model_wins():
    assert set(verdicts(3, 4)) == {0}
