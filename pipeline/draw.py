"""Draw a competition's molecules, as more training rows."""

import sys

from src.data.drawings import Drawings, save_drawings
from src.draw import make_drawings
from src.workspace.errors import reported
from src.workspace.files import staged_folder
from src.workspace.params import Params
from src.workspace.paths import Paths


def main(key: str) -> None:
    settings = Params().read("drawings", key, Drawings)
    paths = Paths(settings.competition)
    table, of_labels = make_drawings(settings, paths.train, f"params.yaml: drawings.{key}")
    with staged_folder(paths.drawings / key) as folder:
        save_drawings(folder, settings, table, of_labels)
    print(f"{key}: {len(table)} drawings")


if __name__ == "__main__":
    with reported():
        main(sys.argv[1])
