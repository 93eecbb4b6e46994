"""Check the params, fetch the backbones, and list each ensemble's members.

The lists are what tells DVC that a model was dropped, as its old folder stays as it was.
"""

from pathlib import Path

from src.backbones.weights import revision
from src.check import Plan
from src.workspace.errors import InputError, reported
from src.workspace.files import staged_folder, write_json
from src.workspace.params import Params
from src.workspace.paths import BACKBONES, DEMOS, MEMBERS, Paths


def main() -> None:
    plan = Plan(Params())
    for competition in plan.competitions.values():
        if Path(competition.data) not in [DEMOS / key for key in plan.demos]:
            competition.check_place()
    revisions = {}
    for backbone, place in sorted(plan.backbones().items()):
        try:
            revisions[backbone] = revision(backbone)
        except InputError as error:
            raise InputError(f"params.yaml: {place}: {error}") from None
    with staged_folder(MEMBERS) as folder:
        for key in plan.ensembles:
            members, remarks = plan.members(key)
            write_json(folder / Paths(key).members.name, members)
            for remark in remarks:
                print(remark)
    write_json(BACKBONES, revisions)


if __name__ == "__main__":
    with reported():
        main()
