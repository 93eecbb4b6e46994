"""What a frozen backbone sees in each image. One pass gives four views of it:

- `summary`: the vector that the checkpoint's head reads;
- `layers`: the mean of each of three depths over the image, which keeps texture and colour;
- `spread`: their standard deviation over the image, which keeps spots and other small things;
- `classes`: the logits of the checkpoint's own head, where it has one.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from torch import Tensor

from ..data.images import Images
from ..training.device import hardware
from ..workspace.checkpoints import Arrays, Checkpoint
from .create import create_backbone
from .settings import Embedding

BATCH = 8  # more would not fit a CPU's cache


def look(settings: Embedding, images: Images, checkpoint: Checkpoint) -> Iterator[Arrays]:
    backbone, prepare = create_backbone(settings.backbone, (settings.size,) * 2, True)
    prepare, machine = replace(prepare, fit=settings.fit), hardware()
    backbone = backbone.eval().to(machine.device, machine.dtype)

    def load(rows: np.ndarray) -> list[Tensor]:
        return [prepare.centres([prepare.scaled(images, row) for row in rows])]

    def run(batches: list[np.ndarray]) -> Iterator[Arrays]:
        for batch in machine.feed(load, batches):
            pixels = prepare.normalised(*machine.moved(batch)).to(machine.dtype)
            yield views_of(backbone, pixels, settings.flip)

    return checkpoint.in_parts(len(images), machine.scaled(BATCH), run, settings.backbone)


@torch.inference_mode()
def views_of(backbone: Any, pixels: Tensor, flip: bool = False) -> Arrays:
    views = _views(backbone, pixels)
    if flip:
        mirrored = _views(backbone, pixels.flip(3))
        views = {name: (views[name] + mirrored[name]) / 2 for name in views}
    return {name: view.clamp(-6e4, 6e4).half().cpu().numpy() for name, view in views.items()}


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
