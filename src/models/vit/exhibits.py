"""An image cut into its patches, and where the class token attends."""

from typing import Any, cast

import numpy as np
from PIL import Image
from torch import Tensor

from ...data.thumbnails import thumbnail
from ..shared.exhibits import as_image, gallery, highlighted, recorded
from .network import Block, VisionTransformer


def attention_gallery(
    network: VisionTransformer, pixels: Tensor, patch: int, ids: list[str]
) -> dict[str, Any]:
    with recorded(cast(Block, network.blocks[-1]).attn.softmax) as calls:
        network(pixels)
    count, pictures = pixels.shape[-1] // patch, []
    grids = calls[0][1][:, :, 0, 1:].mean(dim=1).unflatten(1, (count, count))
    for id, image, grid in zip(ids, map(as_image, pixels.cpu()), grids, strict=True):
        cell = max(160 // count, 4)
        large = image.resize((cell * count,) * 2, Image.Resampling.NEAREST)
        cut = np.array(large)
        cut[cell::cell] = cut[:, cell::cell] = 128
        pictures += [
            (thumbnail(Image.fromarray(cut), cell * count), f"{id}: {count * count} patches"),
            (highlighted(large, grid), "attention"),
        ]
    return gallery("sees", "its patches, and where the last layer's class token attends", pictures)
