"""`medalist export` runs this, so that an export holds the code that trained its models."""

import sys
from pathlib import Path

from src.data.competition import Competition
from src.export.folder import export
from src.workspace.errors import reported
from src.workspace.files import staged_folder
from src.workspace.params import Params


def main(key: str, output: str, user: str) -> None:
    competition = Params().read("competitions", key, Competition)
    with staged_folder(Path(output)) as folder:
        packages = export(key, competition, folder, user)
    print(f"Wrote {output}. It needs {', '.join(packages)}.")
    print(f"Try it: python {Path(output) / 'predict.py'} DATA -o submission.csv")


if __name__ == "__main__":
    with reported():
        main(*sys.argv[1:])
