"""The promises of every model, for each kind and each task."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from helpers import BACKBONE, photo

from src.data.images import Images
from src.data.rows import Rows
from src.models import create_model, kinds, settings_class
from src.tasks import Scoring
from src.tasks.candidates import candidates
from src.tasks.classification import Classification
from src.tasks.multilabel import Multilabel
from src.tasks.regression import Regression
from src.tasks.sequence import Sequence
from src.training.range_test import range_test

FEATURES = {"reads": "embeddings/e", "columns": ["a", "gaps", "shade"]}
STILL = {"size": 16, "epochs": 8, "batch": 16, "augment": {"crop": 0.9}}
WRITER = {"width": 32, "depth": 1, "feed_forward": 32, "epochs": 8, "batch": 16, "rate": 0.005}
KINDS = {
    "captioner": WRITER | {"size": (16, 24), "stage": 1, "counting": 1, "beams": 2},
    "seq2seq": WRITER | {"columns": ["text"]},
    "boosting": FEATURES | {"rounds": 60, "rate": 0.1, "patience": 10},
    "kernel": FEATURES | {"block": 70, "ranks": True},
    "linear": FEATURES,
    "mlp": FEATURES | {"epochs": 20, "rate": 0.005},
    "neighbours": FEATURES,
    "perceptron": {"size": 4},
    "relabel": {"reads": "embeddings/e"},
    "species": FEATURES,
    "vision": STILL
    | {"backbone": BACKBONE, "columns": ["a", "gaps"], "epochs": 16, "batch": 40, "rate": 0.002},
    "vit": STILL | {"patch": 4, "width": 16, "depth": 1, "heads": 2, "stem": True, "rate": 0.01},
}
TASKS = {
    "regression": Regression(Scoring.named("r2"), ["y"]),
    "classification": Classification(Scoring.named("accuracy"), ["dark", "light"]),
    "multilabel": Multilabel(Scoring.named("auc"), ["light", "very dark"]),
    "sequence": Sequence(Scoring.named("levenshtein"), ["caption"]),
}
CASES = [(kind, task) for kind in KINDS for task in TASKS if task in settings_class(kind).tasks]
CASES.remove(("vision", "multilabel"))  # it is slow, and `vit` takes the same path
TRAIN, VALID = np.arange(120), np.arange(120, 240)


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    """One hidden cause shows in the photo, in the embedding and in a column."""
    root, random = tmp_path_factory.mktemp("photos"), np.random.default_rng(0)
    cause = random.choice([-1, 1], 240) * random.uniform(0.4, 1, 240)
    for row, value in enumerate(cause):
        photo(root / f"{row}.png", row, 128 + 80 * value, size=16)
    noisy = cause[:, None] * [1, -1, 1, -1] + 0.2 * random.normal(size=(240, 4))
    columns = pd.DataFrame({"a": noisy[:, 0], "gaps": np.where(np.arange(240) % 3, 1, np.nan)})
    columns["shade"] = np.where(noisy[:, 1] > 0, "pale", "deep")
    columns["text"] = [f"{value:+.1f}" for value in cause]
    views = {"summary": noisy[:, 1:], "classes": 3 * noisy[:, 2:]}
    rows = Rows(columns, Images(root, [f"{row}.png" for row in range(240)]), {"e": views})
    classes = (cause > 0).astype(int)
    captions = np.array(["dark", "light"], dtype=object)[classes]
    labels = {"regression": 5 + cause[:, None], "classification": classes, "sequence": captions}
    return rows, labels | {"multilabel": np.column_stack([cause > 0, cause < -0.6])}


def new_model(kind, task, **changes):
    settings = settings_class(kind)(competition="c", kind=kind, **KINDS[kind] | changes)
    return create_model(settings, TASKS[task])


def held_out_score(model, rows, labels):
    predictions = model.predict(rows.take(VALID))
    blend = model.task.fit_blend(predictions[None], labels[VALID], weighted=False)
    score = model.task.score(labels[VALID], blend.decide(predictions))
    return 1 - score / 5 if model.task.name == "sequence" else score  # the captions are 5 apart


@pytest.fixture(scope="module", params=CASES, ids="-".join)
def fitted(request, data):
    (rows, labels), (kind, task) = data, request.param
    return new_model(kind, task).fit(rows.take(TRAIN), labels[task][TRAIN]), rows, labels[task]


def test_every_kind_is_held_to_the_promises():
    # The reader never sees a label, and can learn only from drawings: see test_demos.py.
    assert {kind for kind, _ in CASES} == set(kinds()) - {"reader"}


def test_it_learns(fitted):
    # On images this small a ResNet's batch norms are noisy: its R2 is 0.77 to 0.88 by the seed.
    noisy = (fitted[0].settings.kind, fitted[0].task.name) == ("vision", "regression")
    assert held_out_score(*fitted) > (0.6 if noisy else 0.8)


def test_it_scores_at_chance_on_shuffled_labels(fitted):
    model, rows, labels = fitted
    labels = np.random.default_rng(1).permutation(labels)
    model = create_model(model.settings, model.task).fit(rows.take(TRAIN), labels[TRAIN])
    assert held_out_score(model, rows, labels) < (0.05 if model.task.metric == "r2" else 0.62)


def test_it_predicts_the_same_after_loading(fitted, tmp_path):
    model, rows, _ = fitted
    model.save(tmp_path / "model")
    loaded = create_model(model.settings, model.task).load(tmp_path / "model")
    assert (loaded.predict(rows) == model.predict(rows)).all()


def test_it_has_exhibits_for_the_report(fitted):
    model, rows, _ = fitted
    exhibits = json.loads(json.dumps(model.exhibits(rows.take(TRAIN), rows.take(VALID[:3]))))
    if hasattr(model, "network"):
        assert 0.8 < sum(layer[3] for layer in exhibits["layers"]) / exhibits["parameters"] < 1.2
        assert bool(exhibits["galleries"]) == model.settings.needs_images
    else:
        assert exhibits == {"galleries": []}


def test_it_predicts_a_row_the_same_in_any_company(fitted):
    model, rows, _ = fitted
    alone, among = model.predict(rows.take(np.array([130])))[0], model.predict(rows)[130]
    if model.task.name == "sequence":
        alone, among = (next(iter(candidates(each[0]).items())) for each in (alone, among))
    assert alone == pytest.approx(among, abs=0.02)


@pytest.mark.parametrize("kind", [kind for kind, task in CASES if task == "classification"])
def test_a_class_without_training_rows_is_still_a_column(data, kind):
    rows, labels = data
    model = new_model(kind, "classification")
    model.task = replace(model.task, outputs=["dark", "light", "unseen"])
    few = TRAIN[:30]
    predictions = model.fit(rows.take(few), labels["classification"][few]).predict(rows.take(few))
    assert predictions.shape == (30, 3) and predictions.sum(axis=1) == pytest.approx(1)
    assert predictions[:, 2].mean() < 1 / 3


@pytest.mark.parametrize(
    "change",
    [
        {"layer_decay": 0.8},
        {"label_smoothing": 0.1},
        {"mixup": 0.4},
        {"average": 0.3},
        {"flip": True},
        {"clip": 0.1},
        {"schedule": "linear"},
        {"optimizer": "muon"},
    ],
    ids=str,
)
def test_each_training_setting_has_an_effect_and_still_learns(data, change):
    rows, labels = data[0], data[1]["classification"]
    plain, changed = (
        new_model("vit", "classification", epochs=4, **c).fit(rows.take(TRAIN), labels[TRAIN])
        for c in ({}, change)
    )
    assert (plain.predict(rows) != changed.predict(rows)).any()
    assert held_out_score(changed, rows, labels) > 0.8


@pytest.mark.parametrize(
    "change",
    [
        {"decoder": "gru", "depth": 2, "forcing": (0.1, 0.5), "grey": True, "pretrained": False},
        {"backbone": "vit_tiny_patch16_224.augreg_in21k_ft_in1k", "size": (16, 32), "rate": 0.001},
        {"scales": [1, 0.9], "samples": 4, "augment": {"crop": 0.8, "rotate": 5}},
    ],
    ids=["gru", "vit", "augmented"],
)
def test_the_captioners_variants_learn(data, change):
    rows, labels = data[0], data[1]["sequence"]
    model = new_model("captioner", "sequence", **change).fit(rows.take(TRAIN), labels[TRAIN])
    assert held_out_score(model, rows, labels) > 0.8
    assert model.exhibits(rows, rows)["galleries"][-1]["pictures"]


def test_a_captioner_can_write_smiles_and_names_an_unreadable_label(data, capsys):
    molecules = np.array(["InChI=1S/CH4O/c1-2/h2H,1H3", "InChI=1S/C2H6/c1-2/h1-2H3"], dtype=object)
    rows, labels = data[0], molecules[data[1]["classification"]]
    labels[7] = "InChI=nonsense"
    model = new_model("captioner", "sequence", target="smiles").fit(rows.take(TRAIN), labels[TRAIN])
    assert "label of 7," in capsys.readouterr().out and model.vocabulary.tokens == ["C", "O"]
    assert held_out_score(model, rows, labels) > 0.8


@pytest.mark.parametrize(("kind", "task"), [("mlp", "regression"), ("seq2seq", "sequence")])
def test_the_range_test_suggests_a_rate_that_learns(data, kind, task):
    rows, labels, model = data[0], data[1][task], new_model(kind, task)
    course = model.course(model.lesson(rows.take(TRAIN), labels[TRAIN], None, 0))
    model = new_model(kind, task, rate=range_test(course, 80).suggestion)
    assert held_out_score(model.fit(rows.take(TRAIN), labels[TRAIN]), rows, labels) > 0.8


def test_training_repeats_exactly_for_a_seed(data):
    rows, labels = data[0].take(TRAIN), data[1]["regression"][TRAIN]
    first, again, other = (
        new_model("vit", "regression", epochs=2).fit(rows, labels, seed=seed).predict(rows)
        for seed in (1, 1, 2)
    )
    assert (first == again).all() and (first != other).any()


def test_a_batch_in_pieces_gives_the_same_steps(data):
    rows, labels = data[0].take(TRAIN), data[1]["regression"][TRAIN]
    whole, pieced = (
        new_model("mlp", "regression", batch=40, dropout=0, epochs=3, pieces=pieces)
        .fit(rows, labels)
        .predict(rows)
        for pieces in (1, 4)
    )
    assert whole == pytest.approx(pieced, abs=1e-4)


def test_the_perceptron_separates_separable_data(data):
    rows, labels, errors = data[0], data[1]["classification"], []
    model = new_model("perceptron", "classification", epochs=100)
    model.fit(rows, labels, watch=lambda epoch, epochs, error: errors.append(error))
    assert errors[-1] == 0 and (model.predict(rows).argmax(axis=1) == labels).all()
