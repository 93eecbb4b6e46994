"""Stopped anywhere and run again, alone or in two processes, a stage gives the same bytes."""

import errno
import os
import shutil
import signal
import subprocess
import sys
import time
from functools import partial
from itertools import count
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import pytest
import torch
from helpers import BACKBONE, digests, edit_params, make_regression, run
from hypothesis import given
from hypothesis import strategies as st
from stages import medalist
from test_models import TRAIN, data, new_model  # noqa: F401

from pipeline import check, prepare, train
from src.data.images import Images
from src.models.boosting import growing
from src.training.device import Hardware, hardware
from src.training.workers import CAN_FORK, in_processes
from src.workspace.checkpoints import Checkpoint, joined, resumable
from src.workspace.errors import InputError, reported

VIT = {"competition": "c", "kind": "vit", "reads": "train", "size": 16, "patch": 8, "width": 16}
VIT |= {"depth": 1, "heads": 2, "dropout": 0, "folds": 1, "epochs": 12, "batch": 8, "rate": 0.003}
OUTPUTS = "artifacts/c/models/vit"


class StopError(Exception):
    pass


@given(rows=st.integers(1, 40), size=st.integers(1, 9), stop=st.integers(0, 9))
def test_parts_repeat_and_lose_no_row(tmp_path_factory, rows, size, stop):
    checkpoint, made = Checkpoint(tmp_path_factory.mktemp("parts"), 0), []

    def make(parts):
        for part in parts:
            made.extend(part)
            yield {"number": part, "text": part.astype(str).astype(object)}

    for _ in zip(range(stop), checkpoint.in_parts(rows, size, make, ""), strict=False):
        pass
    whole = joined(checkpoint.in_parts(rows, size, make, ""))
    assert made == whole["number"].tolist() == [*map(int, whole["text"])] == [*range(rows)]


@pytest.mark.parametrize(
    ("kind", "task", "changes"),
    [
        ("mlp", "regression", {"epochs": 3, "average": 0.9, "mixup": 0.3, "optimizer": "sgd"}),
        ("vit", "classification", {"epochs": 2, "optimizer": "muon", "dropout": 0.2}),
        ("captioner", "sequence", {"epochs": 2, "pieces": 2}),
        ("boosting", "multilabel", {}),
    ],
)
def test_a_fit_that_is_stopped_again_and_again(data, tmp_path, monkeypatch, kind, task, changes):  # noqa: F811
    monkeypatch.setattr(growing, "STRETCH", 100_000)
    lesson = data[0].take(TRAIN), data[1][task][TRAIN]
    new_model(kind, task, **changes).fit(*lesson).save(tmp_path / "unbroken")
    keep, saves, stops = Checkpoint.keep, count(1), 0

    def keep_and_stop(*arguments):
        keep(*arguments)
        if next(saves) % 5 == 0:
            raise StopError

    monkeypatch.setattr(Checkpoint, "keep", keep_and_stop)
    while not (tmp_path / "resumed").exists():
        try:
            model = new_model(kind, task, **changes)
            model.fit(*lesson, checkpoint=Checkpoint(tmp_path, 0)).save(tmp_path / "resumed")
        except StopError:
            stops += 1
    assert 2 <= stops < 10
    assert (tmp_path / "resumed").read_bytes() == (tmp_path / "unbroken").read_bytes()


@pytest.mark.skipif(not CAN_FORK, reason="only Linux forks its loaders")
def test_a_gpus_loaders_make_the_same_batches(data, monkeypatch):  # noqa: F811
    lesson = data[0].take(TRAIN), data[1]["regression"][TRAIN]
    plain = new_model("vit", "regression", epochs=2).fit(*lesson).predict(data[0])
    monkeypatch.setattr(Hardware, "forks", True)
    monkeypatch.setattr(Hardware, "feed", lambda _, make, items: in_processes(make, items))
    assert (new_model("vit", "regression", epochs=2).fit(*lesson).predict(data[0]) == plain).all()
    with pytest.raises(InputError, match=r"^gone.png cannot be read"):
        list(in_processes(Images(Path(), ["gone.png"]).open, [0]))


def test_short_memory_keeps_the_batch_size(data, monkeypatch):  # noqa: F811
    lesson = data[0].take(TRAIN), data[1]["regression"][TRAIN]
    roomy, tight = (new_model("mlp", "regression", dropout=0, epochs=3) for _ in range(2))

    def ready(batch):
        if len(batch[0]) > 10:
            raise torch.OutOfMemoryError
        return batch

    with monkeypatch.context() as patch:
        patch.setattr(tight, "ready", ready)
        tight.fit(*lesson)
    assert tight.predict(data[0]) == pytest.approx(roomy.fit(*lesson).predict(data[0]), abs=1e-4)


@pytest.mark.parametrize("changed", ["nothing", "facts", "data.txt", "pipeline/train.py"])
def test_a_checkpoint_of_other_params_data_or_code_is_not_resumed(tmp_path, monkeypatch, changed):
    monkeypatch.chdir(tmp_path)
    Path("pipeline").mkdir()
    Path("data.txt").touch()
    with pytest.raises(StopError), resumable("stage", [Path("data.txt")], False) as checkpoint:
        checkpoint.keep("work", {"done": np.ones(1)})
        raise StopError
    Path(changed).write_text("other")
    with resumable("stage", [Path("data.txt")], changed == "facts") as checkpoint:
        assert (checkpoint.recall("work") is not None) == (changed == "nothing")
    assert not list(Path(".checkpoints").iterdir())


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    def change(params):
        params["embeddings"] = {"e": {"competition": "c", "backbone": BACKBONE, "size": 32}}
        params["models"], params["ensembles"]["c"]["members"] = {"vit": VIT}, ["vit"]
        params["compute"]["save_seconds"] = 0

    root = tmp_path_factory.mktemp("restarts")
    medalist("init", root / "ws", "--data", make_regression(root / "data"), "--name", "c")
    edit_params(root / "ws", change)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(root / "ws")
        check.main()
        prepare.main("c")
    stage(root / "ws", "train", "vit")
    return root / "ws"


@pytest.fixture
def workspace(unbroken, tmp_path):
    shutil.rmtree(shutil.copytree(unbroken, tmp_path / "ws") / OUTPUTS)
    return tmp_path / "ws"


def stage(workspace, name, *arguments, ok=True):
    return run(sys.executable, "-m", f"pipeline.{name}", *arguments, cwd=workspace, ok=ok)


def training(workspace):
    """The process of a train stage that has saved some more of its work."""

    def saved():
        return [p.stat().st_mtime_ns for p in workspace.glob(".checkpoints/*/*/*/training")]

    before, command = saved(), [sys.executable, "-m", "pipeline.train", "vit"]
    hearing = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a background job ignores it
    options = {"stderr": subprocess.PIPE, "text": True, "preexec_fn": hearing}
    process = psutil.Popen(command, cwd=workspace, **options)
    while saved() == before:
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.01)
    return process


def test_a_kill_a_second_run_and_ctrl_c_damage_nothing(unbroken, workspace):
    first = training(workspace)
    first.suspend()
    assert "Another run is at work on train@vit" in stage(workspace, "check", ok=False)
    first.kill()
    first.communicate()
    second = training(workspace)
    second.send_signal(signal.SIGINT)
    assert second.communicate()[1].startswith("Stopped. Run the command again")
    assert not (workspace / OUTPUTS).exists()
    assert "goes on from where it was stopped" in stage(workspace, "train", "vit")
    for folder in (OUTPUTS, "metrics", "plots"):
        assert digests(workspace / folder) == digests(unbroken / folder)


def test_a_full_disk_is_named_and_leaves_no_half_of_a_file(workspace, monkeypatch, capsys):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.chdir(workspace)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(SystemExit), reported():
        train.main("vit")
    assert "The disk is full" in capsys.readouterr().err
    assert not list(workspace.rglob("*.partial"))


def test_two_processes_give_what_one_does_though_one_is_killed(unbroken, workspace):
    edit_params(workspace, lambda params: params["compute"].update(processes=2))
    launcher = training(workspace)
    _, second = launcher.children()
    second.kill()
    launcher.communicate()
    assert launcher.returncode
    assert "goes on from where it was stopped" in stage(workspace, "train", "vit")
    ours, theirs = (pd.read_parquet(w / OUTPUTS / "oof.parquet") for w in (workspace, unbroken))
    # In bf16, rounding is in the third digit.
    pd.testing.assert_frame_equal(
        ours, theirs, rtol=0.03 if hardware().dtype.itemsize < 4 else 1e-3
    )

    for folder in (workspace, unbroken):
        stage(folder, "embed", "e", "train")
    assert digests(workspace / "artifacts/c/embeddings") == digests(
        unbroken / "artifacts/c/embeddings"
    )
