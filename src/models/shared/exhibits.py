"""What a network shows of itself in the report. It is made here, while the network is at hand."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import numpy as np
from PIL import Image
from torch import Tensor, nn

from ...data.thumbnails import thumbnail

LAYERS = 40  # lines of the table, at most


@contextmanager
def recorded(module: nn.Module) -> Iterator[list[tuple[Any, Any]]]:
    """The arguments and the result of each call."""
    calls: list[tuple[Any, Any]] = []
    with module.register_forward_hook(lambda _, given, result: calls.append((given, result))):
        yield calls


@contextmanager
def layer_table(network: nn.Module) -> Iterator[list[list[Any]]]:
    """Filled once the block has run the network: name, kind, output's shape and parameters."""
    layers = [("", network)]
    while (finer := _opened(layers)) != layers and (len(finer) <= LAYERS or len(layers) == 1):
        layers = finer
    table: list[list[Any]] = []
    with ExitStack() as stack:
        calls = [stack.enter_context(recorded(module)) for _, module in layers]
        yield table
    for (name, module), seen in zip(layers, calls, strict=True):
        result = seen[0][1] if seen else None
        result = result[0] if isinstance(result, tuple | list) else result
        shape = " \u00d7 ".join(map(str, result.shape[1:])) if isinstance(result, Tensor) else ""
        count = sum(each.numel() for each in module.parameters())
        if count:
            table.append([name, type(module).__name__, shape, count])


def _opened(layers: list[tuple[str, nn.Module]]) -> list[tuple[str, nn.Module]]:
    finer = []
    for name, module in layers:
        parts = [(f"{name}.{n}".lstrip("."), m) for n, m in module.named_children()]
        finer += [part for part in parts if any(True for _ in part[1].parameters())] or [
            (name, module)
        ]
    return finer


def as_image(pixels: Tensor) -> Image.Image:
    """A network's input, [channels, height, width] or without channels, stretched to full range."""
    values = np.atleast_3d(pixels.movedim(0, -1) if pixels.ndim == 3 else pixels)
    values = np.interp(values, [values.min(), values.max() + 1e-6], [0, 255.9]).astype(np.uint8)
    return Image.fromarray(np.broadcast_to(values, (*values.shape[:2], 3)).copy())


def highlighted(image: Image.Image, attention: Tensor, side: int = 160) -> str:
    """Orange where the [height, width] attention is high."""
    heat = (attention / attention.max()).float().cpu().numpy()
    mask = Image.fromarray((190 * heat).astype(np.uint8))
    mask = mask.resize(image.size, Image.Resampling.BILINEAR)
    return thumbnail(Image.composite(Image.new("RGB", image.size, "#ff6a00"), image, mask), side)


def gallery(
    topic: str, title: str, pictures: list[tuple[str, str]], wide: bool = False
) -> dict[str, Any]:
    """Pictures with their captions, for the report's section on `data` or on what it `sees`."""
    return {"topic": topic, "title": title, "pictures": pictures, "wide": wide}
