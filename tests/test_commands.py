import os
import shutil
import sys

import pytest
from helpers import (
    BACKBONE,
    ROOT,
    digests,
    edit_params,
    make_class_folders,
    make_regression,
    metrics,
    read_text_table,
    repro,
    run,
)
from stages import medalist

from src.check import Plan
from src.commands.app import app
from src.demo import Demo, generate
from src.workspace.params import Params


@pytest.mark.parametrize("command", [each.callback.__name__ for each in app.registered_commands])
def test_help_has_an_example(command):
    command = command.replace("_", "-")
    assert f"medalist {command} " in medalist(command, "--help").partition("Example")[2]


def test_init_overwrites_nothing(tmp_path):
    (tmp_path / "params.yaml").write_text("mine")
    before = digests(tmp_path)
    assert "nothing is ever overwritten" in medalist("init", tmp_path, ok=False)
    assert digests(tmp_path) == before


def test_init_never_writes_into_the_data(tmp_path):
    make_regression(tmp_path)
    assert "inside the data" in medalist("init", tmp_path / "ws", "--data", tmp_path, ok=False)
    assert not (tmp_path / "ws").exists()


def test_init_inside_a_repository_leaves_it_alone(tmp_path):
    run("git", "init", cwd=tmp_path)
    assert "is inside the repository" in medalist("init", tmp_path / "ws")
    assert run("git", "rev-list", "--all", cwd=tmp_path) == ""
    assert run("git", "status", "--porcelain", cwd=tmp_path / "ws") == ""


@pytest.mark.parametrize("preset", ["fast", "best", "published"])
def test_every_preset_writes_valid_params_beside_those_of_the_demos(tmp_path, monkeypatch, preset):
    medalist("init", tmp_path / "ws")
    monkeypatch.chdir(tmp_path / "ws")
    for kind in Plan(Params()).demos:
        (tmp_path / kind).mkdir()
        generate(Demo(kind=kind, train=30, test=2), tmp_path / kind)
        metric = Plan(Params()).competitions[kind].metric
        medalist(
            "add", tmp_path / kind, "--name", f"my_{kind}", "--preset", preset, "--metric", metric
        )
        members, remarks = Plan(Params()).members(f"my_{kind}")
        assert members and not remarks
    assert "# Every setting" in (tmp_path / "ws/params.yaml").read_text()


@pytest.mark.parametrize(
    ("submission", "solution", "metric", "score"),
    [
        ("id,b,a\n2,4,2\n1,3,2", "id,a,b\n1,1,3\n2,2,4", "mae", 0.25),
        ("id,x\n007,None\n7,cat", "id,x\n7,cat\n007,cat", "accuracy", 0.5),
        ("id,dog,cat\n1,0.5,0.5\n2,0.5,0.5", "id,breed\n1,cat\n2,dog", "log_loss", 0.693147),
        ("id,y\n1,0.1\n2,0.9", "id,y\n1,0\n2,1", "auc", 1),
        ('id,s\n1,"a,b"', "id,s\n1,ab", "levenshtein", 1),
    ],
)
def test_score_matches_rows_by_id_and_ends_with_it(tmp_path, submission, solution, metric, score):
    (tmp_path / "a.csv").write_text(submission)
    (tmp_path / "b.csv").write_text(solution)
    said = medalist("score", tmp_path / "a.csv", tmp_path / "b.csv", "--metric", metric)
    assert float(said.split()[-1]) == score


def test_score_names_a_missing_row(tmp_path):
    (tmp_path / "a.csv").write_text("id,y\n1,1")
    (tmp_path / "b.csv").write_text("id,y\n1,1\n2,2")
    said = medalist("score", tmp_path / "a.csv", tmp_path / "b.csv", "--metric", "r2", ok=False)
    assert "no row for 2" in said


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The environment of a `medalist` that pip built from a git URL, by way of a wheel."""
    top = tmp_path_factory.mktemp("installed")
    files = run("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in filter(lambda name: (ROOT / name).is_file(), files.splitlines()):
        (top / "repo" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, top / "repo" / name)
    identity = ["-c", "user.name=Test", "-c", "user.email=test@localhost"]
    for command in (["init"], ["add", "--all"], [*identity, "commit", "-m", "All"]):
        run("git", *command, cwd=top / "repo")
    url = "git+" + (top / "repo").as_uri()
    run(sys.executable, "-m", "pip", "install", "--no-deps", "--target", top / "site", url)
    shutil.rmtree(top / "repo")
    assert {p.name for p in (top / "site").iterdir() if "dist-info" not in p.name} == {
        "bin",
        "medalist",
    }
    return top / "site/bin/medalist", os.environ | {"PYTHONPATH": str(top / "site")}


def test_an_installed_copy_classifies_folders_and_predicts_a_photo(installed, tmp_path):
    (command, env), workspace = installed, tmp_path / "ws"
    counts = {"n02099601-golden_retriever": 12, "007": 12, "None": 1}
    data = make_class_folders(tmp_path / "dogs", counts)
    run(command, "init", workspace, "--data", data, cwd=tmp_path, env=env)
    assert not (workspace / "src/_skeleton").exists()

    def small_backbone(params):
        for embedding in params["embeddings"].values():
            embedding.update(backbone=BACKBONE, size=32)

    edit_params(workspace, small_backbone)
    repro(workspace)
    assert metrics(workspace, "dogs")["score"] > 0.85
    assert (workspace / "submissions/dogs.csv").read_text() == "id,label\n"
    one = data / "n02099601-golden_retriever/0x0.png"
    said = run(command, "predict", "dogs", one, cwd=workspace, env=env)
    assert said.splitlines()[0].endswith("%  Golden Retriever")
    run(command, "predict", "dogs", data / "007", "-o", "out.csv", cwd=workspace, env=env)
    assert set(read_text_table(workspace / "out.csv")["label"]) == {"007"}
