"""What a frozen backbone sees in each image. One pass gives three views of it:

- `summary`: the vector that the checkpoint's head reads;
- `layers`: the mean of each of three depths over the image, which keeps texture and colour;
- `classes`: the logits of the checkpoint's own head, where it has one.
"""

from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.numpy import save
from torch import Tensor

from ..data.images import Images
from ..training.device import hardware
from ..workspace.files import write_manifest
from ..workspace.progress import progress
from .settings import Embedding
from .weights import revision

BATCH = 16


def embed(settings: Embedding, images: Images) -> dict[str, np.ndarray]:
    """Each view, as [images, width] in half precision."""
    if not images:
        return {}
    from .create import create_backbone  # timm is slow to import

    backbone, prepare = create_backbone(settings.backbone, settings.size, True, keep_head=True)
    device, dtype = hardware().device, hardware().dtype
    backbone = backbone.eval().to(device, dtype)

    def load(start: int) -> Tensor:
        rows = range(start, min(start + BATCH, len(images)))
        return prepare.tensor([prepare.scaled(images, row) for row in rows])

    starts = range(0, len(images), BATCH)
    batches = progress(hardware().feed(load, starts), settings.backbone, len(starts))
    result: dict[str, np.ndarray] = {}
    with torch.inference_mode():
        for start, batch in zip(starts, batches, strict=True):
            pixels = batch.to(device, dtype)
            views = _views(backbone, pixels)
            if settings.flip:
                mirrored = _views(backbone, pixels.flip(3))
                views = {name: (views[name] + mirrored[name]) / 2 for name in views}
            for name, vectors in views.items():
                if name not in result:
                    result[name] = np.empty((len(images), vectors.shape[1]), dtype=np.float16)
                result[name][start : start + BATCH] = vectors.clamp(-6e4, 6e4).cpu().numpy()
    return result


def save_embedding(folder: Path, settings: Embedding, views: dict[str, np.ndarray]) -> None:
    (folder / "views.safetensors").write_bytes(save(views))
    recipe = {"settings": settings.model_dump(), "revision": revision(settings.backbone)}
    write_manifest(folder, recipe)


def _views(backbone: Any, pixels: Tensor) -> dict[str, Tensor]:
    views = {}
    if hasattr(backbone, "forward_intermediates"):
        depth = len(backbone.feature_info)
        indices = sorted({max(round(share * depth) - 1, 0) for share in (0.5, 0.75, 1)})
        final, maps = backbone.forward_intermediates(pixels, indices=indices)
        views["layers"] = torch.cat([m.mean(dim=(2, 3), dtype=torch.float32) for m in maps], dim=1)
    else:
        final = backbone.forward_features(pixels)
    views["summary"] = backbone.forward_head(final, pre_logits=True).float()
    if backbone.num_classes:
        views["classes"] = backbone.forward_head(final).float()
    return views
