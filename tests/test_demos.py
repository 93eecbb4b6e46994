"""What a newcomer runs first: `medalist init demo`, then `dvc repro`."""

import Levenshtein
import numpy as np
import pytest
from helpers import metrics, read_text_table, repro, run


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    workspace = tmp_path_factory.mktemp("demos") / "ws"
    run("medalist", "init", workspace)
    repro(workspace)
    return workspace


def leaderboard(workspace, demo, metric):
    files = f"submissions/{demo}.csv", f"data/demo/{demo}/solution.csv"
    return float(run("medalist", "score", *files, "--metric", metric, cwd=workspace).split()[-1])


@pytest.mark.parametrize(
    ("demo", "metric", "least"), [("plants", "r2", 0.6), ("digits", "accuracy", 0.96)]
)
def test_validation_foretells_the_test_score(workspace, demo, metric, least):
    score = leaderboard(workspace, demo, metric)
    assert score > least and score == pytest.approx(metrics(workspace, demo)["score"], abs=0.08)


@pytest.mark.parametrize("model", ["weather", "soil", "vision"])
def test_the_plants_traits_depend_on_each_source(workspace, model):
    assert metrics(workspace, "plants", model)["low"] > 0.03


def test_shift_answers_the_write_ups_row_which_it_never_saw(workspace, tmp_path):
    train = read_text_table(workspace / "data/demo/shift/train.csv")
    assert "4 5 6 7 6 5 4" not in set(train["input"])
    (tmp_path / "row.csv").write_text("input\n4 5 6 7 6 5 4\n")
    said = run("medalist", "predict", "shift", tmp_path / "row.csv", cwd=workspace)
    assert said == "5 6 7 8 7 6 5\n"
    assert metrics(workspace, "shift")["exact"] >= 0.995
    assert leaderboard(workspace, "shift", "levenshtein") < 0.02


def test_the_captioner_clearly_beats_the_best_constant_string(workspace):
    labels = read_text_table(workspace / "data/demo/molecules/solution.csv")["InChI"].tolist()
    constant = Levenshtein.median_improve(Levenshtein.median(labels), labels)
    baseline = np.mean([Levenshtein.distance(constant, label) for label in labels])
    assert leaderboard(workspace, "molecules", "levenshtein") < 0.75 * baseline


def test_the_range_test_plots_and_suggests(workspace):
    said = run("medalist", "lr-find", "soil", cwd=workspace)
    assert 1e-4 <= float(said.split()[-1]) <= 0.1
    assert (workspace / "reports/soil-rates.png").read_bytes().startswith(b"\x89PNG")
    assert "not a network" in run("medalist", "lr-find", "vision", cwd=workspace, ok=False)


def test_the_perceptrons_sweep_runs_as_experiments(workspace):
    sweep = ["-S", "models.perceptron.epochs=1,5", "-S", "models.perceptron.rate=1e-05"]
    run("git", "add", "--all", cwd=workspace)
    run("git", "commit", "-m", "First run", cwd=workspace)
    run("dvc", "exp", "run", "train@perceptron", "--queue", "-n", "sweep", *sweep, cwd=workspace)
    run("dvc", "exp", "run", "--run-all", cwd=workspace)
    changed = run("dvc", "exp", "diff", "sweep-1", "sweep-2", cwd=workspace)
    assert "perceptron.json" in changed and "models.perceptron.epochs" in changed
