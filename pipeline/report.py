"""Write one competition's report."""

import sys
from pathlib import Path

from src.data.competition import Competition
from src.report import Results, render
from src.workspace.errors import reported
from src.workspace.files import write_text
from src.workspace.params import Params
from src.workspace.paths import Paths


def main(key: str) -> None:
    root, paths = Path(Params().read("competitions", key, Competition).data), Paths(key)
    write_text(paths.report, render(Results(paths, root)))
    print(f"Wrote {paths.report}")


if __name__ == "__main__":
    with reported():
        main(sys.argv[1])
