"""Making and storing an embedding: a frozen backbone's views of some images."""

from collections.abc import Iterator
from pathlib import Path

from ..data.images import Images
from ..data.vectors import write_views
from ..workspace.checkpoints import NOWHERE, Arrays, Checkpoint
from ..workspace.files import write_manifest
from .settings import Embedding
from .weights import revision


def embed(
    settings: Embedding, images: Images, checkpoint: Checkpoint = NOWHERE
) -> Iterator[Arrays]:
    """Each view of a stretch of the images, as [images, width] in half precision."""
    if images:
        from .frozen import look  # takes seconds, which an empty test part is spared

        yield from look(settings, images, checkpoint)


def save_embedding(
    folder: Path, settings: Embedding, images: Images, checkpoint: Checkpoint
) -> None:
    write_views(folder / "views.safetensors", len(images), embed(settings, images, checkpoint))
    recipe = {"settings": settings.model_dump(), "revision": revision(settings.backbone)}
    write_manifest(folder, recipe)
