"""Making and storing an embedding: a frozen backbone's views of some images."""

from pathlib import Path

import numpy as np
from safetensors.numpy import save

from ..data.images import Images
from ..workspace.files import write_manifest
from .settings import Embedding
from .weights import revision


def embed(settings: Embedding, images: Images) -> dict[str, np.ndarray]:
    """Each view, as [images, width] in half precision."""
    if not images:
        return {}
    from .frozen import look  # takes seconds, which an empty test part is spared

    return look(settings, images)


def save_embedding(folder: Path, settings: Embedding, views: dict[str, np.ndarray]) -> None:
    (folder / "views.safetensors").write_bytes(save(views))
    recipe = {"settings": settings.model_dump(), "revision": revision(settings.backbone)}
    write_manifest(folder, recipe)
