"""Embed the images of one part, `train` or `test`, with a frozen backbone."""

from src.backbones.embed import save_embedding
from src.backbones.settings import Embedding
from src.backbones.weights import revision
from src.data.competition import Competition
from src.data.images import Images
from src.workspace.checkpoints import resumable
from src.workspace.files import staged_folder
from src.workspace.params import Params
from src.workspace.paths import Paths

from .stage import run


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
    facts = settings, revision(settings.backbone)
    with (
        resumable(f"embed@{key}@{part}", [source / "images.parquet"], facts) as checkpoint,
        staged_folder(target / key) as folder,
    ):
        save_embedding(folder, settings, Images.listed(source, root), checkpoint)


if __name__ == "__main__":
    run(main, shared=lambda *_: True)
