"""What a newcomer runs first: `medalist init demo`, then `dvc repro`."""

import pytest
from helpers import metrics, repro, run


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


def test_the_perceptrons_sweep_runs_as_experiments(workspace):
    sweep = ["-S", "models.perceptron.epochs=1,5", "-S", "models.perceptron.rate=1e-05"]
    run("git", "add", "--all", cwd=workspace)
    run("git", "commit", "-m", "First run", cwd=workspace)
    run("dvc", "exp", "run", "train@perceptron", "--queue", "-n", "sweep", *sweep, cwd=workspace)
    run("dvc", "exp", "run", "--run-all", cwd=workspace)
    changed = run("dvc", "exp", "diff", "sweep-1", "sweep-2", cwd=workspace)
    assert "perceptron.json" in changed and "models.perceptron.epochs" in changed
