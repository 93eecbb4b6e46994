"""Check the params, fetch the backbones, and list what stages depend on that dvc.yaml cannot name.

The lists are what tells DVC that a model was dropped, or that a file of the user's was edited.
"""

from pathlib import Path

from src.backbones.weights import revision
from src.check import Plan
from src.workspace.errors import InputError, reported
from src.workspace.files import digests, staged_folder, write_json
from src.workspace.params import Params
from src.workspace.paths import BACKBONES, DEMOS, INPUTS, Paths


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
    with staged_folder(INPUTS) as folder:
        write_json(folder / "demos.json", [])  # so that no stage comes before this one
        for key, competition in plan.competitions.items():
            write_json(folder / Paths(key).inputs("prepare").name, digests(competition.own_files))
        for key, ensemble in plan.ensembles.items():
            members, remarks = plan.members(key)
            oof = digests(each.oof for each in ensemble.outside.values())
            test = digests(each.test for each in ensemble.outside.values() if each.test)
            write_json(folder / Paths(key).inputs("ensemble").name, {"members": members} | oof)
            write_json(folder / Paths(key).inputs("submit").name, test)
            for remark in remarks:
                print(remark)
    write_json(BACKBONES, revisions)


if __name__ == "__main__":
    with reported():
        main()
