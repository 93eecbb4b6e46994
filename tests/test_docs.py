"""The manual: `sh` blocks are run in order; `shell` blocks need a network, other data or hours."""

import os
import re
import shlex
from functools import partial

import lookalikes
import pytest
from helpers import ROOT, edit_params, metrics, run
from ruamel.yaml import YAML
from typer.main import get_command

from docs import params
from src.commands.app import app

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
STORY = ["README", "competitions", "experiments", "leaderboard", "extending", "upgrading"]


def blocks(page):
    return re.findall(r"(?ms)^```(\w+)\n(.*?)^```", page.read_text(encoding="utf-8"))


def merge(old, new):
    for key, value in new.items():
        if isinstance(value, dict) and key in old:
            merge(old[key], value)
        else:
            old[key] = value


def test_the_commands_that_the_manual_shows(tmp_path):
    lookalikes.titanic(tmp_path / "data/titanic").to_csv(
        tmp_path / "data/solution.csv", index=False
    )
    workspace, home = tmp_path / "ws", os.environ | {"HOME": str(tmp_path)}
    told = [page for page in PAGES if any(language == "sh" for language, _ in blocks(page))]
    for page in sorted(told, key=lambda page: STORY.index(page.stem)):
        for language, code in blocks(page):
            if language == "sh":
                commands = code.replace(" && ", "\n")  # so that any failure ends the block
                run(
                    "bash",
                    "-ec",
                    commands,
                    cwd=workspace if workspace.exists() else tmp_path,
                    env=home,
                )
            elif code.startswith("# params.yaml"):
                edit_params(workspace, partial(merge, new=YAML().load(code)))
            elif code.startswith("# src/"):
                path = workspace / code.split()[1]
                path.parent.mkdir(exist_ok=True)
                path.write_text(code)
    assert metrics(workspace, "titanic", "waves")["score"] > 0.8
    assert (workspace / "src/models/waves/model.py").exists()  # it outlived the upgrade


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_other_commands_parse_and_links_lead_somewhere(page):
    for _, code in blocks(page):
        for line in re.findall(r"(?m)(?:^|&& )medalist (.*)", code):
            name, *arguments = shlex.split(line, comments=True)
            assert get_command(app).commands[name].make_context(name, arguments).params
    for target in re.findall(r"\]\(([^)#]+)", page.read_text(encoding="utf-8")):
        assert (page.parent / target).exists()


def test_the_page_of_params_is_current():
    assert params.PAGE.read_text(encoding="utf-8") == params.page()
