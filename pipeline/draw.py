"""Draw a competition's molecules, as more training rows."""

from src.data.drawings import Drawings, save_drawings
from src.draw import make_drawings
from src.workspace.checkpoints import resumable
from src.workspace.files import staged_folder
from src.workspace.params import Params
from src.workspace.paths import Paths

from .stage import run


def main(key: str) -> None:
    settings = Params().read("drawings", key, Drawings)
    paths, where = Paths(settings.competition), f"params.yaml: drawings.{key}"
    with (
        resumable(f"draw@{key}", [paths.train], settings) as checkpoint,
        staged_folder(paths.drawings / key) as folder,
    ):
        table, of_labels = make_drawings(settings, paths.train, where, checkpoint)
        save_drawings(folder, settings, table, of_labels)
    print(f"{key}: {len(table)} drawings")


if __name__ == "__main__":
    run(main)
