"""What a frozen backbone sees in each image. One pass gives four views of it:

- `summary`: the vector that the checkpoint's head reads;
- `layers`: the mean of each of three depths over the image, which keeps texture and colour;
- `spread`: their standard deviation over the image, which keeps spots and other small things;
- `classes`: the logits of the checkpoint's own head, where it has one.
"""

from dataclasses import replace
from typing import Any

import numpy as np
import torch
from torch import Tensor

from ..data.images import Images
from ..training.device import hardware
from ..workspace.progress import progress
from .create import create_backbone
from .settings import Embedding


def look(settings: Embedding, images: Images) -> dict[str, np.ndarray]:
    backbone, prepare = create_backbone(settings.backbone, (settings.size,) * 2, True)
    prepare = replace(prepare, fit=settings.fit)
    device, dtype = hardware().device, hardware().dtype
    backbone = backbone.eval().to(device, dtype)
    at_once = 8 if device.type == "cpu" else 64  # more would not fit a CPU's cache

    def load(start: int) -> Tensor:
        rows = range(start, min(start + at_once, len(images)))
        return prepare.tensor([prepare.scaled(images, row) for row in rows])

    starts = range(0, len(images), at_once)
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
                result[name][start : start + at_once] = vectors.clamp(-6e4, 6e4).cpu().numpy()
    return result


def _views(backbone: Any, pixels: Tensor) -> dict[str, Tensor]:
    views = {}
    if hasattr(backbone, "forward_intermediates"):
        depth = len(backbone.feature_info)
        indices = sorted({max(round(share * depth) - 1, 0) for share in (0.5, 0.75, 1)})
        final, maps = backbone.forward_intermediates(pixels, indices=indices)
        grids = [each.float() for each in maps]  # [images, channels, height, width]
        views["layers"] = torch.cat([grid.mean(dim=(2, 3)) for grid in grids], dim=1)
        squares = torch.cat([grid.square().mean(dim=(2, 3)) for grid in grids], dim=1)
        views["spread"] = (squares - views["layers"].square()).clamp(min=0).sqrt()
    else:
        final = backbone.forward_features(pixels)
    views["summary"] = backbone.forward_head(final, pre_logits=True).float()
    if backbone.num_classes:
        views["classes"] = backbone.forward_head(final).float()
    return views
