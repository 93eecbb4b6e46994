"""Embed the images of one part, `train` or `test`, with a frozen backbone."""

import sys

from src.backbones.embed import embed, save_embedding
from src.backbones.settings import Embedding
from src.data.competition import Competition
from src.data.images import Images
from src.workspace.errors import reported
from src.workspace.files import staged_folder
from src.workspace.params import Params
from src.workspace.paths import Paths


def main(key: str, part: str) -> None:
    params = Params()
    settings = params.read("embeddings", key, Embedding)
    # Where the data is does not change the result, so dvc.yaml does not list it.
    root = params.read("competitions", settings.competition, Competition).root
    paths = Paths(settings.competition)
    source, target = {
        "train": (paths.train, paths.embeddings),
        "test": (paths.test, paths.test_embeddings),
    }[part]
    with staged_folder(target / key) as folder:
        save_embedding(folder, settings, embed(settings, Images.listed(source, root)))


if __name__ == "__main__":
    with reported():
        main(*sys.argv[1:])
