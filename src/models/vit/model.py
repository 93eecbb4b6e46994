from typing import Any

import torch
from torch import nn

from ...backbones.preprocessing import Preprocessing
from ...data.rows import Rows
from ...training.course import Layers
from ...workspace.errors import InputError
from ..shared.image_network import ImageNetwork
from ..shared.network import Inputs
from . import Settings
from .exhibits import attention_gallery
from .network import VisionTransformer

SHAPE = {"size", "patch", "width", "depth", "heads", "stem", "dropout"}


class Model(ImageNetwork[Settings]):
    network: VisionTransformer

    def build(self, pretrained: bool) -> VisionTransformer:
        network = VisionTransformer(
            len(self.task.outputs), **self.settings.model_dump(include=SHAPE)
        )
        self.preprocessing = Preprocessing(self.settings.size)
        if self.settings.weights:
            self._adopt(network, self.settings.weights, pretrained)
        network.patch_embed.to(memory_format=torch.channels_last)
        return network

    def inputs(self, rows: Rows, seed: int = 0) -> Inputs:
        pixels_and_features = super().inputs(rows, seed)
        return lambda numbers, epoch: pixels_and_features(numbers, epoch)[:1]

    def layers(self) -> Layers:
        net = self.network
        first = [net.cls_token, net.pos_embed, *net.patch_embed.parameters()]
        return [first, *(list(part.parameters()) for part in (*net.blocks, net.norm, net.head))]

    def exhibits(self, train: Rows, unseen: Rows) -> dict[str, Any]:
        shown, patch = super().exhibits(train, unseen), self.settings.patch
        shown["galleries"] += self.in_batches(
            unseen, lambda pixels: attention_gallery(self.network, pixels, patch, unseen.ids)
        )
        return shown

    def _adopt(self, network: VisionTransformer, name: str, pretrained: bool) -> None:
        from ...backbones.create import create_backbone  # timm is slow to import

        donor, self.preprocessing = create_backbone(
            name, (self.settings.size,) * 2, pretrained, num_classes=0
        )
        theirs = donor.state_dict() | {
            f"head.{key}": nn.init.zeros_(value) for key, value in network.head.state_dict().items()
        }
        shapes = [
            {key: t.shape for key, t in state.items()} for state in (theirs, network.state_dict())
        ]
        if shapes[0] != shapes[1] or donor.blocks[0].attn.num_heads != self.settings.heads:
            raise InputError(
                f"params.yaml: the `weights` {name} are not those of a plain ViT of this `patch`, "
                "`width`, `depth` and `heads`. Match them, or use `kind: vision`."
            )
        network.load_state_dict(theirs)
