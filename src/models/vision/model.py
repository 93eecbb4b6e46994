from typing import Any

import torch
from timm.models import group_parameters
from torch import Tensor, nn

from ...backbones.create import create_backbone
from ...training.course import Layers
from ..shared.image_network import ImageNetwork
from ..shared.network import mlp
from . import Settings


class Network(nn.Module):
    def __init__(self, backbone: Any, settings: Settings, features: int, outputs: int) -> None:
        super().__init__()
        width = backbone.head_hidden_size
        narrowed = settings.image_outputs
        self.backbone = backbone
        self.neck = nn.Linear(width, narrowed) if narrowed else nn.Identity()
        self.head = mlp([(narrowed or width) + features, *settings.hidden, outputs])
        # A random head would send noise into the pretrained layers during the first steps.
        for parameter in self.head[-1].parameters():
            nn.init.zeros_(parameter)

    def forward(self, pixels: Tensor, features: Tensor) -> Tensor:
        seen = self.neck(self.backbone(pixels))  # [rows, width]
        outputs: Tensor = self.head(torch.cat([seen, features], dim=1))
        return outputs


class Model(ImageNetwork[Settings]):
    network: Network

    def build(self, pretrained: bool) -> Network:
        settings = self.settings
        options = {"patch_drop_rate": settings.patch_drop} if settings.patch_drop else {}
        backbone, self.preprocessing = create_backbone(
            settings.backbone,
            (settings.size,) * 2,
            pretrained and settings.pretrained,
            num_classes=0,
            **options,
        )
        return Network(backbone, settings, self.feature_count, len(self.task.outputs))

    def layers(self) -> Layers:
        network = self.network
        stages = group_parameters(network.backbone, network.backbone.group_matcher(), True)
        head = [*network.neck.parameters(), *network.head.parameters()]
        return [*(stages[depth] for depth in sorted(stages)), head]
