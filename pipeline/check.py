"""Check the params, fetch the backbones, and list what stages depend on that dvc.yaml cannot name.

The lists are what tells DVC that a model was dropped, or that a file of the user's was edited.
"""

import json
import sys
from pathlib import Path

from src.backbones.weights import revision
from src.check import Plan
from src.workspace.checkpoints import sweep
from src.workspace.compute import Compute
from src.workspace.errors import InputError, reported
from src.workspace.files import staged_folder, write_json
from src.workspace.params import Params
from src.workspace.paths import BACKBONES, DEMOS, INPUTS, Paths

from .stage import refuse_company


def main() -> None:
    refuse_company()
    sweep()
    params = Params()
    plan, _ = Plan(params), Compute.of(params)
    for competition in plan.competitions.values():
        if Path(competition.data) not in [DEMOS / key for key in plan.demos]:
            competition.check_place()
    revisions = {}
    for backbone, place in sorted(plan.backbones().items()):
        try:
            revisions[backbone] = revision(backbone)
        except InputError as error:
            raise InputError(f"params.yaml: {place}: {error}") from None
    with staged_folder(INPUTS) as folder:
        write_json(folder / "demos.json", [])  # so that no stage comes before this one
        for key in plan.competitions:
            for stage, inputs in plan.inputs(key).items():
                write_json(folder / Paths(key).inputs(stage).name, inputs)
    for key in plan.ensembles:
        for remark in plan.members(key)[1]:
            print(remark)
    write_json(BACKBONES, revisions)


def print_stale(key: str) -> None:
    """The stages whose lists would change."""
    for stage, inputs in Plan(Params()).inputs(key).items():
        path = Paths(key).inputs(stage)
        if not path.exists() or json.loads(path.read_text(encoding="utf-8")) != inputs:
            print(f"{stage}@{key}")


if __name__ == "__main__":
    with reported():
        print_stale(sys.argv[2]) if "--stale" in sys.argv else main()
