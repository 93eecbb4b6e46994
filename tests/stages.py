"""The stages of a workspace, run in this process: DVC's start-up would take most of the time."""

import json
from pathlib import Path

from helpers import BACKBONE, edit_params, read_text_table
from typer.testing import CliRunner

from pipeline import check, embed, ensemble, prepare, report, submit, train
from src.commands.app import app
from src.workspace.params import Params


def medalist(*arguments, ok=True):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert (result.exit_code == 0) == ok, result.output
    return result.output


def start(monkeypatch, workspace, data, *options):
    """Go to a new workspace for the competition `c`. Returns what `init` said."""

    def small_backbone(params):
        for embedding in params["embeddings"].values():
            embedding.update(backbone=BACKBONE, size=32)

    said = medalist("init", workspace, "--data", data, "--name", "c", *options)
    edit_params(workspace, small_backbone)
    monkeypatch.chdir(workspace)
    return said


def keep_models(*keys):
    def change(params):
        params["models"] = {key: params["models"][key] for key in keys}
        params["ensembles"]["c"]["members"] = list(keys)

    edit_params(Path(), change)


def run_stages():
    """Returns the ensemble's metrics and the submission."""
    check.main()
    prepare.main("c")
    for key in Params().sections["embeddings"]:
        embed.main(key, "train")
        embed.main(key, "test")
    for key in Params().sections["models"]:
        train.main(key)
    ensemble.main("c")
    submit.main("c")
    report.main("c")
    scores = json.loads(Path("metrics/c/ensemble.json").read_text())
    return scores, read_text_table("submissions/c.csv")
