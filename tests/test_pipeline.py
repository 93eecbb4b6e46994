"""DVC for real, on a small competition whose data lies outside the workspace."""

import json
import os
import shutil
import sys

import nbformat
import pytest
from helpers import (
    BACKBONE,
    digests,
    edit_params,
    make_regression,
    metrics,
    photo,
    read_text_table,
    repro,
    run,
)
from stages import medalist

BLEND = {"ensemble@toy", "submit@toy", "report@toy"}


def small_models(params):
    toy = {"competition": "toy", "reads": "train"}
    params["embeddings"] = {"e": {"competition": "toy", "backbone": BACKBONE, "size": 32}}
    params["models"] = {
        "looks": toy | {"kind": "kernel", "reads": "embeddings/e", "views": ["layers"]},
        "rain": toy | {"kind": "neighbours", "columns": ["rain"], "neighbours": 10},
    }
    params["ensembles"]["toy"]["members"] = ["looks", "rain"]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    top = tmp_path_factory.mktemp("built")
    data = make_regression(top / "my data é")
    before = digests(data)
    said = run("medalist", "init", "ws", "--data", data, "--name", "toy", cwd=top)
    assert "60 rows" in said and "height_sd" in said and "a guess" in said
    edit_params(top / "ws", small_models)
    repro(top / "ws")
    run("git", "add", "--all", cwd=top / "ws")
    run("git", "commit", "-m", "First run", cwd=top / "ws")
    assert digests(data) == before
    return top / "ws"


@pytest.fixture
def workspace(built, tmp_path):
    """A copy in another place, so that every test also moves the workspace."""
    return shutil.copytree(built, tmp_path / "moved")


@pytest.fixture
def data(built, workspace, tmp_path):
    data = shutil.copytree(built.parent / "my data é", tmp_path / "data")
    edit_params(workspace, lambda p: p["competitions"]["toy"].update(data=str(data)))
    return data


def test_the_submission_has_the_samples_shape_and_the_score_is_good(built):
    submission = read_text_table(built / "submissions/toy.csv")
    sample = read_text_table(built.parent / "my data é/sample_submission.csv")
    assert list(submission) == list(sample) and submission["id"].equals(sample["id"])
    scores = metrics(built, "toy")
    assert scores["low"] < scores["score"] < scores["high"] and scores["rows"] == 60
    assert scores["score"] > max(0.45, scores["score_mean"])
    assert BACKBONE in json.loads((built / "backbones.json").read_text())
    assert "\ntorch==" in (built / "requirements.txt").read_text()


def test_a_moved_workspace_reruns_nothing(workspace):
    assert repro(workspace) == set()


def test_moved_data_is_only_prepared_again(workspace, data):
    assert repro(workspace) == {"prepare@toy"}


def test_a_models_params_rerun_it_alone_and_show_in_the_diffs(workspace):
    edit_params(workspace, lambda p: p["models"]["rain"].update(neighbours=2))
    assert repro(workspace) == {"train@rain", *BLEND}
    assert "models.rain.neighbours" in run("dvc", "params", "diff", cwd=workspace)
    changed = run("dvc", "metrics", "diff", cwd=workspace)
    assert "rain.json" in changed and "looks.json" not in changed
    assert "looks.json" in run("dvc", "metrics", "show", cwd=workspace)
    run("dvc", "plots", "show", cwd=workspace)
    assert "valid_score" in (workspace / "dvc_plots/index.html").read_text()


def test_a_kinds_code_reruns_that_kind_alone(workspace):
    path = workspace / "src/models/neighbours/model.py"
    path.write_text(path.read_text().replace("constant_values=0.25", "constant_values=1"))
    assert repro(workspace) == {"train@rain", *BLEND}


def test_a_label_reruns_no_embedding(workspace, data):
    table = read_text_table(data / "train.csv")
    table.loc[0, "weight"] = "9"
    table.to_csv(data / "train.csv", index=False)
    assert repro(workspace) == {"prepare@toy", "train@looks", "train@rain", *BLEND}


def test_changed_test_rows_and_pixels_rerun_no_training(workspace, data):
    table = read_text_table(data / "test.csv")
    table.assign(rain="0").to_csv(data / "test.csv", index=False)
    photo(data / "test_images/060.png", 999)
    assert repro(workspace) == {"prepare@toy", "embed_test@e", "submit@toy", "report@toy"}


def test_the_users_own_files_rerun_the_stages_that_use_them(built, workspace):
    data, lines = built.parent / "my data é", "".join(f"{n:03},{n % 3}\n" for n in range(60))
    (workspace / "folds.csv").write_text("id,fold\n" + lines)
    (workspace / "mine.py").write_text("def score(t, numbers): return abs(t - numbers).mean()")
    shutil.copy(data / "train.csv", workspace / "oof.csv")
    shutil.copy(data / "sample_submission.csv", workspace / "test.csv")

    def use_them(params):
        params["models"].pop("looks")
        params["competitions"]["toy"].update(metric="mine.py", folds_file="folds.csv")
        params["ensembles"]["toy"]["outside"] = {"theirs": {"oof": "oof.csv", "test": "test.csv"}}

    edit_params(workspace, use_them)
    repro(workspace)
    everything = {"prepare@toy", "train@rain", *BLEND}
    for name, old, new, stages in (
        ("test.csv", ",0\n", ",1\n", {"submit@toy"}),
        ("oof.csv", ".1", ".2", BLEND),
        ("mine.py", "mean", "max", everything),
        ("folds.csv", "000,0", "000,1", everything),
    ):
        (workspace / name).write_text((workspace / name).read_text().replace(old, new))
        assert repro(workspace) == stages


def test_a_dropped_model_leaves_the_ensemble(workspace):
    edit_params(workspace, lambda p: p["models"].pop("looks"))
    assert repro(workspace) == BLEND
    assert list(metrics(workspace, "toy")["weights"]) == ["rain"]


def test_a_commit_gives_the_same_bytes_again_with_no_network(built, tmp_path):
    run("git", "clone", built, tmp_path / "clone")
    run("dvc", "repro", cwd=tmp_path / "clone", env=os.environ | {"HF_HUB_OFFLINE": "1"})
    for folder in ("artifacts", "metrics", "plots", "reports", "submissions"):
        assert digests(tmp_path / "clone" / folder) == digests(built / folder)


def test_experiments_run_at_once_and_from_the_queue(workspace):
    for name, count, *queue in (("queued", 3, "--queue"), ("direct", 2)):
        setting = f"models.rain.neighbours={count}"
        run("dvc", "exp", "run", "-n", name, "-S", setting, *queue, cwd=workspace)
    run("dvc", "exp", "run", "--run-all", cwd=workspace)
    for name in ("queued", "direct"):
        changed = json.loads(run("dvc", "exp", "diff", "HEAD", name, "--json", cwd=workspace))
        assert changed["metrics"]["metrics/toy/ensemble.json"]["score"]["diff"] != 0
    assert "neighbours: 3 -> 2" in run(
        "medalist", "compare", "toy", "queued", "direct", cwd=workspace
    )


def test_a_pulled_clone_predicts_the_submission(built, workspace, tmp_path):
    clone, data = tmp_path / "clone", built.parent / "my data é"
    run("git", "clone", workspace, clone)
    for folder, verb in ((workspace, "push"), (clone, "pull")):
        run("dvc", "remote", "add", "-d", "shelf", tmp_path / "remote", cwd=folder)
        run("dvc", verb, cwd=folder)
    run("medalist", "predict", "toy", data / "test.csv", "-o", "out.csv", cwd=clone)
    predicted = read_text_table(clone / "out.csv").set_index("id").astype(float)
    submitted = read_text_table(built / "submissions/toy.csv").set_index("id").astype(float)
    assert predicted.to_numpy() == pytest.approx(submitted.loc[predicted.index].to_numpy(), 0.02)


def test_a_misspelt_param_stops_the_run_before_any_work(workspace):
    edit_params(workspace, lambda p: p["models"]["rain"].update(neighbors=2))
    edit_params(workspace, lambda p: p["embeddings"]["e"].update(size=48))
    said = run("dvc", "repro", cwd=workspace, ok=False)
    assert "Did you mean 'neighbours'" in said and "pipeline.embed" not in said


def test_a_first_download_without_a_network_says_what_to_do(workspace, tmp_path):
    offline = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "empty")}
    said = run("python", "-m", "pipeline.check", cwd=workspace, ok=False, env=os.environ | offline)
    assert "embeddings.e" in said and "Go online" in said


def test_data_that_is_gone_says_what_to_do(workspace, data):
    shutil.rmtree(data)
    said = run("dvc", "repro", cwd=workspace, ok=False)
    assert str(data) in said and "set the competition's `data`" in said


def test_compare_gives_a_verdict_and_names_what_differs(workspace, data, monkeypatch):
    monkeypatch.chdir(workspace)
    edit_params(workspace, lambda p: p["models"].pop("rain"))
    edit_params(workspace, lambda p: p["competitions"]["toy"].update(seed=1))
    table = read_text_table(data / "train.csv")
    table.assign(weight=["9", *table["weight"][1:]]).to_csv(data / "train.csv", index=False)
    repro(workspace, "ensemble")
    said = medalist("compare", "toy", "HEAD", "workspace")
    assert "HEAD is better" in said and "toy.seed: 0 -> 1" in said and "rain: removed" in said
    assert "folds differ" in said and "labels differ in 1 rows" in said
    assert "no real difference" in medalist("compare", "toy", "HEAD", "HEAD")
    assert "no revision 'nope'" in medalist("compare", "toy", "nope", "HEAD", ok=False)
    assert "has no run" in medalist("compare", "toy", "HEAD~1", "HEAD", ok=False)
    shutil.rmtree(".dvc/cache")
    assert "not in DVC's cache" in medalist("compare", "toy", "HEAD", "workspace", ok=False)


# Makes a package that the export does not list fail to import.
WITHOUT = "import sys; sys.modules.update(dict.fromkeys({}))"


def test_an_export_stands_alone(built, workspace, tmp_path):
    export, data = tmp_path / "offline", shutil.copytree(built.parent / "my data é", tmp_path / "d")
    run("medalist", "export", "toy", "-o", export, cwd=workspace)
    assert "not empty" in run("medalist", "export", "toy", "-o", export, cwd=workspace, ok=False)
    shutil.rmtree(workspace)
    shutil.rmtree(data / "train_images")
    (data / "train.csv").unlink()
    unlisted = ["dvc", "sklearn", "scipy", "lightgbm", "albumentations", "rdkit", "typer", "kaggle"]
    assert not any(name in (export / "requirements.txt").read_text() for name in unlisted)
    (tmp_path / "sitecustomize.py").write_text(WITHOUT.format(unlisted))
    bare = {"PATH": "", "HF_HOME": str(tmp_path / "empty"), "PYTHONPATH": str(tmp_path)}

    def predicted():
        command = sys.executable, export / "predict.py", data, "-o", "out.csv"
        run(*command, cwd=tmp_path, env=os.environ | bare)
        return (tmp_path / "out.csv").read_text()

    assert predicted() == (built / "submissions/toy.csv").read_text()
    for row in range(30):
        photo(data / f"test_images/new{row}.png", row)
    with open(data / "test.csv", "a") as table:
        table.writelines(f"new{row},0,0\n" for row in range(30))
    ids = [line.split(",")[0] for line in predicted().split()]
    assert ids == [line.split(",")[0] for line in (data / "test.csv").read_text().split()]
    kernel = json.loads((export / "kernel-metadata.json").read_text())
    nbformat.validate(nbformat.read(export / kernel["code_file"], 4))
