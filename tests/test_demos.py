"""What a newcomer runs first: `medalist init demo`, then `dvc repro`."""

import contextlib
from pathlib import Path

import Levenshtein
import numpy as np
import pytest
from browser import browsed
from helpers import metrics, photo, read_text_table, repro, run
from PIL import Image, ImageDraw, ImageOps
from rdkit import Chem

from src.chem.molecules import inchis
from src.data.rows import load_rows
from src.models import create_model, read_settings
from src.tasks.candidates import candidates
from src.validation.blending import read_oof
from src.validation.truth import Truth
from src.workspace.params import Params
from src.workspace.paths import Paths

MOLECULES = "data/demo/molecules"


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
    labels = read_text_table(workspace / MOLECULES / "train_labels.csv")["InChI"].tolist()
    constant = Levenshtein.median_improve(Levenshtein.median(labels), labels)
    baseline = np.mean([Levenshtein.distance(constant, label) for label in labels])
    assert metrics(workspace, "molecules", "captioner")["score"] < 0.75 * baseline


def test_the_reader_reads_most_drawings_exactly_and_the_same_after_loading(workspace):
    assert metrics(workspace, "molecules", "reader")["exact"] > 0.7
    assert leaderboard(workspace, "molecules", "levenshtein") < 4
    paths = Paths("molecules")
    with contextlib.chdir(workspace):
        model = create_model(read_settings(Params(), "reader"), Truth.load(paths.train).task)
        model.load(paths.models / "reader/fold0.safetensors")
        few = load_rows(paths.train, Path(MOLECULES)).take(np.array([7, 3]))
        stored = read_oof(paths.models / "reader").loc[few.ids].to_numpy()
        for (alone,), (among,) in zip(model.predict(few), stored, strict=True):
            assert candidates(alone) == pytest.approx(candidates(among), abs=0.01)


def test_turned_and_enlarged_drawings_are_read_and_other_pictures_are_doubted(workspace, tmp_path):
    solution = read_text_table(workspace / MOLECULES / "solution.csv").set_index("image_id")[
        "InChI"
    ]
    folder, wanted = tmp_path / "in", {}
    photo(folder / "photo.png", 0, size=200)
    Image.new("RGB", (300, 200), "white").save(folder / "blank.png")
    text = Image.new("L", (400, 300), 255)
    ImageDraw.Draw(text).multiline_text((9, 9), "No molecule is drawn on this page of text\n" * 14)
    text.save(folder / "text.png")
    for file in sorted((workspace / MOLECULES / "test").rglob("*.png"))[:30]:
        image = Image.open(file).convert("L")
        image.rotate(90, expand=True).save(folder / f"turned{file.name}")
        ImageOps.scale(image, 2.5).point(lambda v: 0.8 * v).save(folder / f"large{file.name}")
        wanted |= {f"{change}{file.stem}": solution[file.stem] for change in ("turned", "large")}

    options = ["-o", tmp_path / "out.csv", "--explain", tmp_path / "seen"]
    run("medalist", "predict", "molecules", folder, *options, cwd=workspace)
    table = read_text_table(tmp_path / "out.csv").set_index("image_id")
    right = table["InChI"][list(wanted)] == list(wanted.values())
    assert right.filter(like="turned").mean() > 0.6 and right.filter(like="large").mean() > 0.6
    assert (table["confidence"][["photo", "blank", "text"]].astype(float) < 0.2).all()
    name = right.idxmax()
    molecule = Chem.MolFromMolFile(str(tmp_path / f"seen/{name}.mol"))
    assert Chem.MolToInchi(molecule) == wanted[name] == inchis([table["SMILES"][name]])[0]
    assert Image.open(tmp_path / f"seen/{name}.read.png").mode == "RGB"
    assert "exists" in run(
        "medalist", "predict", "molecules", folder, *options, cwd=workspace, ok=False
    )


@pytest.mark.parametrize(
    ("demo", "shown"),
    [
        ("plants", ["Predicted against true", "Columns that mattered", "soil: "]),
        ("digits", ["Confusions", "Calibration", "Right and wrong", "16 patches", "augments"]),
        ("shift", ["exact", "seq2seq: "]),
        ("molecules", ["where it attends", "atoms and bonds", " edits", "read"]),
    ],
)
def test_the_report_opens_in_a_browser(workspace, demo, shown):
    text = browsed(workspace / f"reports/{demo}.html")
    assert f"{metrics(workspace, demo)['score']:.4g}" in text[:60]
    assert [words for words in shown if words not in text] == []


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
