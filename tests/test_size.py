"""What large competitions get: a holdout, data followed by its stamp, and work in blocks."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import make_regression, photo, prepared
from hypothesis import given
from hypothesis import strategies as st
from safetensors.numpy import load_file, save_file
from stages import keep_models, medalist, run_stages, start

from pipeline import check, submit
from src import predictor
from src.commands import add
from src.data.folds import assign_holdout
from src.data.rows import Rows
from src.data.vectors import read_views, write_views
from src.models import create_model, settings_class
from src.models.shared import base
from src.tasks.regression import Regression
from src.tasks.scoring import Scoring
from src.validation.blending import validate
from src.validation.truth import Truth
from src.workspace.params import Params

TRAITS = Regression(Scoring.named("r2"), list("abcdef"))


@given(cuts=st.lists(st.integers(1, 19), unique=True), rows=st.lists(st.integers(0, 19)))
def test_views_are_safetensors_whatever_parts_they_came_in(tmp_path_factory, cuts, rows):
    ours, theirs = (tmp_path_factory.mktemp("views") / name for name in "ab")
    views = {
        name: np.random.default_rng(n).random((20, n)).astype("f2")
        for name, n in [("z", 3), ("a", 5)]
    }
    parts = np.split(np.arange(20), sorted(cuts))
    write_views(ours, 20, ({name: view[part] for name, view in views.items()} for part in parts))
    save_file(views, theirs)
    for name, view in views.items():
        assert (load_file(ours)[name] == view).all()
        assert (np.asarray(read_views(theirs)[name][np.array(rows, dtype=int)]) == view[rows]).all()


@given(st.integers(0, 99), st.integers(50, 400))
def test_a_holdout_has_about_its_size_and_splits_no_group(seed, size):
    groups = np.unique(np.random.default_rng(seed).integers(600, size=1000), return_inverse=True)[1]
    folds = assign_holdout(groups, np.zeros(1000, dtype=int), size, seed)
    assert set(folds) == {-1, 0}
    assert 0.7 < (folds == 0).sum() / size < 1.3
    assert not set(groups[folds == 0]) & set(groups[folds == -1])


def test_a_workspace_for_many_images(tmp_path, monkeypatch):
    monkeypatch.setattr(add, "MANY_IMAGES", 50)
    data = make_regression(tmp_path / "data")
    start(monkeypatch, tmp_path / "ws", data, "--set", "holdout=20")
    assert Params().entry("competitions", "c")["data"] == "own/c.path"
    keep_models("vision")
    scores, submission = run_stages()
    assert (scores["rows"], len(submission)) == (20, 10)
    assert json.loads(Path("artifacts/c/models/vision/manifest.json").read_text())["folds"] == [0]

    monkeypatch.setattr(predictor, "BLOCK", 3)
    submit.main("c")
    pd.testing.assert_frame_equal(
        pd.read_csv("submissions/c.csv", dtype=str).astype(float),
        submission.astype(float),
        rtol=1e-4,
    )

    def stamped():
        check.main()
        return Path("artifacts/_inputs/c.prepare.json").read_text()

    assert (before := stamped()) == stamped()
    photo(data / "train_images/007.png", 99)
    assert stamped() != before
    assert prepared(data).truth.folds.min() == 0  # a small set gets folds


def herbarium(rows, species):
    """Rows of a species look alike and share traits, of which only a part follows from looks."""
    random = np.random.default_rng(0)
    looks, kinds = random.normal(size=(species, 20)), random.integers(species, size=rows)
    traits = looks[:, :6] + random.normal(size=(species, 6))
    vectors = np.hstack(
        [looks[kinds] + 0.4 * random.normal(size=(rows, 20)), random.normal(size=(rows, 40))]
    )
    return Rows(pd.DataFrame(index=range(rows)), None, {"e": {"summary": vectors}}), traits[kinds]


def r2(kind, rows, labels, **changes):
    settings = settings_class(kind)(competition="c", kind=kind, reads="embeddings/e", **changes)
    train, valid = np.arange(300, len(rows)), np.arange(300)
    model = create_model(settings, TRAITS).fit(rows.take(train), labels[train])
    return TRAITS.score(labels[valid], model.predict(rows.take(valid)))


def test_the_species_head_gains_where_labels_recur_and_loses_nothing_elsewhere():
    recurring, single = herbarium(1500, 400), herbarium(1500, 100_000)
    assert r2("species", *recurring) > r2("kernel", *recurring) + 0.15
    assert r2("species", *single) > r2("linear", *single) - 0.01


def test_rows_beyond_a_kernels_block_are_learned_from():
    rows, labels = herbarium(2300, 100_000)
    few = rows.take(np.arange(500)), labels[:500]
    assert r2("kernel", rows, labels, block=200) > r2("kernel", *few) + 0.05


def test_a_model_takes_no_more_rows_than_fit_in_memory(monkeypatch, capsys):
    monkeypatch.setattr(base, "MOST_VALUES", 60 * 500)
    assert r2("linear", *herbarium(1500, 100_000)) > 0.3
    assert "500 of the 1200 rows" in capsys.readouterr().out


@pytest.mark.parametrize(("related", "least", "most"), [(1, 0.1, 1), (0, -0.01, 0.01)])
def test_stacking_gains_where_traits_are_related(related, least, most):
    random, ids = np.random.default_rng(0), np.arange(1000).astype(str)
    labels = related * random.normal(size=(1000, 1)) + 0.3 * random.normal(size=(1000, 6))
    truth = Truth(TRAITS, ids, labels, np.arange(1000) % 5, np.arange(1000))
    member = [pd.DataFrame(labels + random.normal(size=labels.shape), ids)]
    stacked, plain = (validate(truth, member, m).metrics["score"] for m in ("stacked", "weighted"))
    assert least < stacked - plain < most


def test_more_minutes_buy_more(tmp_path):
    data, chosen = make_regression(tmp_path / "data", 300), []
    for minutes in (0.1, 60):
        said = medalist("init", tmp_path / str(minutes), "--data", data, "--minutes", minutes)
        chosen.append(Params(tmp_path / str(minutes)).sections)
        assert ("no smaller models" in said) == (minutes < 1)
    short, long = ([each["size"] for each in c["embeddings"].values()] for c in chosen)
    assert max(short) < max(long)
    assert "Drop it" in medalist(
        "init", tmp_path / "x", "--minutes", 1, "--preset", "best", ok=False
    )
