"""Write one competition's report."""

from src.data.competition import Competition
from src.report import Results, render
from src.workspace.files import write_text
from src.workspace.params import Params
from src.workspace.paths import Paths

from .stage import run


def main(key: str) -> None:
    root, paths = Params().read("competitions", key, Competition).folder, Paths(key)
    write_text(paths.report, render(Results(paths, root)))
    print(f"Wrote {paths.report}")


if __name__ == "__main__":
    run(main)
