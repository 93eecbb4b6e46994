"""Building a timm backbone, with the preprocessing of its own checkpoint."""

from contextlib import nullcontext
from typing import Any

import timm
import torch

from ..training.device import hardware
from ..workspace.errors import InputError
from .preprocessing import Preprocessing
from .weights import check_known, weights_file


class _Uninitialised(torch.overrides.TorchFunctionMode):
    """Skips drawing random weights that a checkpoint is about to replace."""

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if func is torch.nn.init.kaiming_uniform_:
            return kwargs["tensor"]
        return func(*args, **kwargs or {})


def create_backbone(
    name: str, size: tuple[int, int], pretrained: bool, **options: Any
) -> tuple[Any, Preprocessing]:
    """For images of this height and width. The `options` are those of `timm.create_model`."""
    check_known(name)
    if pretrained:
        options["pretrained_cfg_overlay"] = {"file": str(weights_file(name)), "custom_load": False}
    if getattr(timm.get_pretrained_cfg(name), "fixed_input_size", False):
        options["img_size"] = size
    timm.layers.set_fused_attn(hardware().fused_attention)
    try:
        with _Uninitialised() if pretrained else nullcontext():
            backbone: Any = timm.create_model(name, pretrained=pretrained, **options)
    except AssertionError as error:
        raise InputError(f"params.yaml: {name} cannot take a `size` of {size}. {error}") from None
    except (TypeError, RuntimeError, IndexError) as error:
        raise InputError(f"params.yaml: {name} cannot do this ({error}). Take another.") from None
    config = backbone.pretrained_cfg
    preprocessing = Preprocessing(
        size[0],
        config["crop_pct"],
        config["interpolation"],
        tuple(config["mean"]),
        tuple(config["std"]),
    )
    return backbone.to(memory_format=torch.channels_last), preprocessing
