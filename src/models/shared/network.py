"""A model that is a torch network, trained by the one loop."""

from abc import abstractmethod
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from typing import Self, TypeVar

import numpy as np
import torch
from torch import Tensor, nn

from ...data.rows import Rows
from ...training.device import Hardware, hardware
from ...training.loop import Layers, train
from .base import BaseModel, Lesson
from .features import chunks
from .settings import NetworkSettings

S = TypeVar("S", bound=NetworkSettings)
# The network's arguments for some row numbers: augmented for an epoch, or plain for None.
Inputs = Callable[[np.ndarray, int | None], list[Tensor]]


class NetworkModel(BaseModel[S]):
    network: nn.Module
    rows_at_once = 16  # when predicting

    @abstractmethod
    def build(self, pretrained: bool) -> nn.Module:
        """A new network. Stored weights will replace its own unless `pretrained`."""

    def layers(self) -> Layers:
        return [list(self.network.parameters())]

    @property
    def hardware(self) -> Hardware:
        return hardware()

    @property
    def feature_count(self) -> int:
        return len(self.scaler.get("mean", ()))

    def inputs(self, rows: Rows, seed: int = 0) -> Inputs:
        # Networks like each feature to vary by about 1.
        features = torch.from_numpy(self.features(rows) * self.feature_count**0.5)
        return lambda numbers, epoch: [features[numbers]]

    def forward(self, *inputs: Tensor) -> Tensor:
        outputs: Tensor = self.network(*inputs)
        return outputs.float()

    def learn(self, lesson: Lesson) -> None:
        torch.manual_seed(lesson.seed)
        self.network = self.build(pretrained=True).to(self.hardware.device)
        train(
            self.network,
            self.layers(),
            self.inputs(lesson.rows, lesson.seed),
            torch.from_numpy(lesson.codes),
            self.task.loss,
            self.settings,
            self.hardware,
            lesson.seed,
            lesson.watch,
        )
        self.network.zero_grad()
        self.weights = {name: t.cpu().numpy() for name, t in self.network.state_dict().items()}

    def outputs(self, rows: Rows) -> np.ndarray:
        inputs, numbers, device = self.inputs(rows), np.arange(len(rows)), self.hardware.device
        parts = chunks(len(rows), self.rows_at_once)
        batches = self.hardware.feed(lambda part: inputs(numbers[part], None), parts)
        self.network.eval()
        with torch.no_grad(), self.hardware.autocast():
            outputs = [self.forward(*(t.to(device) for t in batch)) for batch in batches]
        return torch.cat(outputs).cpu().numpy()

    def load(self, path: Path) -> Self:
        super().load(path)
        if not hasattr(self, "network"):  # the folds' weights take turns in one network
            self.network = self.build(pretrained=False).to(self.hardware.device)
        self.network.load_state_dict({k: torch.from_numpy(a) for k, a in self.weights.items()})
        return self


def mlp(widths: list[int], activation: str = "relu", dropout: float = 0) -> nn.Sequential:
    """Linear layers from the first width to the last, with an activation between each two."""
    layers: list[nn.Module] = []
    for before, after in pairwise(widths):
        if layers:
            layers.append({"relu": nn.ReLU, "gelu": nn.GELU}[activation]())
        layers += [nn.Dropout(dropout), nn.Linear(before, after)]
    return nn.Sequential(*layers)
