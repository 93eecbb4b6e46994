"""Generate one demo competition."""

from src.demo import Demo, generate
from src.workspace.files import staged_folder
from src.workspace.params import Params
from src.workspace.paths import DEMOS

from .stage import run


def main(key: str) -> None:
    demo = Params().read("demos", key, Demo)
    with staged_folder(DEMOS / key) as folder:
        generate(demo, folder)


if __name__ == "__main__":
    run(main)
