"""DVC follows only listed deps, so each stage has to list the code that it imports."""

import ast

import pytest
from helpers import ROOT
from ruamel.yaml import YAML

from src.models import kinds

STAGES = {
    name: stage.get("do", stage)
    for name, stage in YAML(typ="safe").load(ROOT / "dvc.yaml")["stages"].items()
}


def imports(path):
    """The files of ours that a file imports, at its top or inside a function."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            base = path.parents[node.level - 1] if node.level else ROOT
            module = base.joinpath(*(node.module or "").split("."))
            for target in (module, *(module / alias.name for alias in node.names)):
                yield from (
                    p for p in (target.with_suffix(".py"), target / "__init__.py") if p.is_file()
                )


def reached(*starts):
    found, pending = set(), list(starts)
    while pending:
        if (path := pending.pop()) not in found:
            found.add(path)
            pending += imports(path)
    return found


def unlisted(stage, *starts, kind=""):
    deps = [ROOT / dep.replace("${item.kind}", kind) for dep in stage["deps"]]
    module = ROOT / (stage["cmd"].split()[2].replace(".", "/") + ".py")
    return {
        str(path.relative_to(ROOT))
        for path in reached(module, *starts)
        if not any(path.is_relative_to(dep) for dep in deps)
        and len(ast.parse(path.read_text(encoding="utf-8")).body) > 1  # more than a docstring
    }


@pytest.mark.parametrize("name", sorted(set(STAGES) - {"train", "demo"}))
def test_a_stage_lists_the_code_that_it_imports(name):
    assert unlisted(STAGES[name]) == set()


def test_the_demo_stage_lists_every_generators_code():
    assert unlisted(STAGES["demo"], *(ROOT / "src/demo").glob("*.py")) == set()


@pytest.mark.parametrize("kind", kinds())
def test_a_train_stage_lists_its_own_kinds_code_and_needs_no_other(kind):
    assert unlisted(STAGES["train"], ROOT / "src/models" / kind / "model.py", kind=kind) == set()


def test_metrics_import_nothing_else_of_ours():
    metrics = ROOT / "src/metrics"
    assert all(path.is_relative_to(metrics) for path in reached(metrics / "__init__.py"))


def test_the_library_never_imports_the_pipeline():
    assert all(path.is_relative_to(ROOT / "src") for path in reached(*ROOT.glob("src/**/*.py")))
