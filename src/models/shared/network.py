"""A model that is a torch network, trained by the one loop."""

from abc import abstractmethod
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor, nn

from ...data.rows import Rows
from ...data.thumbnails import thumbnail
from ...training.course import Course, Layers, Loss
from ...training.device import Hardware, hardware
from ...training.loop import arrays_of, restore, train
from .base import BaseModel, Lesson
from .exhibits import as_image, gallery, layer_table
from .features import chunks
from .settings import NetworkSettings

# The network's arguments for some row numbers: augmented for an epoch, or plain for None.
Inputs = Callable[[np.ndarray, int | None], list[Tensor]]


class NetworkModel[S: NetworkSettings](BaseModel[S]):
    network: nn.Module
    rows_at_once = 16  # when predicting on a CPU

    @abstractmethod
    def build(self, pretrained: bool) -> nn.Module:
        """A new network. Stored weights will replace its own unless `pretrained`."""

    def layers(self) -> Layers:
        return [list(self.network.parameters())]

    @property
    def hardware(self) -> Hardware:
        return hardware()

    @property
    def part(self) -> int:
        """A GPU's is long, as its loaders have to start for each."""
        return self.hardware.scaled(self.rows_at_once) * (64 if self.hardware.forks else 8)

    @property
    def feature_count(self) -> int:
        return len(self.scaler.get("mean", ()))

    def inputs(self, rows: Rows, seed: int = 0) -> Inputs:
        # Networks like each feature to vary by about 1.
        features = torch.from_numpy(self.features(rows) * self.feature_count**0.5)
        return lambda numbers, epoch: [features[numbers]]

    def ready(self, batch: list[Tensor]) -> list[Tensor]:
        """What is left to do to `inputs` once they are on the device."""
        return batch

    def learner(self, batch: list[Tensor]) -> Callable[..., Tensor]:
        """The network, in the form that is to learn from this batch."""
        return self.network

    def forward(self, *inputs: Tensor) -> Tensor:
        outputs: Tensor = self.network(*inputs)
        return outputs.float()

    def lengths(self, lesson: Lesson) -> np.ndarray:
        return np.zeros(len(lesson.codes))

    def terms(self, lesson: Lesson) -> np.ndarray:
        return np.ones(len(lesson.codes))

    def loss(self, lesson: Lesson) -> Loss:
        settings = self.settings

        def of_batch(batch: list[Tensor], step: int, steps: int) -> Tensor:
            if alpha := settings.mixup:
                share = np.random.default_rng([lesson.seed, step, 1]).beta(alpha, alpha)
                batch = [share * tensor + (1 - share) * tensor.flip(0) for tensor in batch]
            outputs = self.learner(batch)(*batch[:-1]).float()
            return self.task.loss(outputs, batch[-1], settings.label_smoothing)

        return of_batch

    def course(self, lesson: Lesson) -> Course:
        """Make a new network, ready to learn this lesson."""
        torch.manual_seed(lesson.seed)
        self.network = self.build(pretrained=True).to(self.hardware.device)
        inputs, codes = self.inputs(lesson.rows, lesson.seed), torch.from_numpy(lesson.codes)
        loss = self.loss(lesson)
        return Course(
            self.network,
            self.layers(),
            lambda numbers, epoch: [*inputs(numbers, epoch), codes[numbers]],
            lambda batch, step, steps: loss(self.ready(batch), step, steps),
            self.lengths(lesson),
            self.terms(lesson),
            self.settings,
            self.hardware,
            lesson.seed,
        )

    def learn(self, lesson: Lesson) -> None:
        train(self.course(lesson), lesson.watch, lesson.checkpoint)
        self.network.zero_grad()
        self.weights = arrays_of(self.network)

    def outputs(self, rows: Rows) -> np.ndarray:
        return torch.cat(self.in_batches(rows, self.forward)).cpu().numpy()

    def in_batches[T](self, rows: Rows, run: Callable[..., T]) -> list[T]:
        """What `run` makes of each batch of plain inputs."""
        inputs, numbers, machine = self.inputs(rows), np.arange(len(rows)), self.hardware
        parts = chunks(len(rows), machine.scaled(self.rows_at_once))
        batches = machine.feed(lambda part: inputs(numbers[part], None), parts)
        self.network.eval()
        with torch.no_grad(), machine.autocast():
            return [run(*self.ready(machine.moved(batch))) for batch in batches]

    def try_out(self, train: Rows, unseen: Rows) -> None:
        """Run `network` once, to show its layers' shapes."""
        self.outputs(unseen.take(np.arange(1)))

    def exhibits(self, train: Rows, unseen: Rows) -> dict[str, Any]:
        with layer_table(self.network) as layers:
            self.try_out(train, unseen)
        galleries = []
        if self.settings.needs_images:
            few = train.take(np.linspace(0, len(train) - 1, 2).astype(int))
            views = [self.ready(self.inputs(few)(np.arange(2), epoch))[0] for epoch in range(1, 7)]
            pictures = [
                (thumbnail(as_image(view[row])), f"epoch {epoch}")
                for row in range(2)
                for epoch, view in enumerate(views, 1)
            ]
            different = list(dict(reversed(pictures)).items())[::-1]
            galleries.append(gallery("data", "two images as training augments them", different))
        parameters = sum(each.numel() for each in self.network.parameters())
        return {"galleries": galleries, "layers": layers, "parameters": parameters}

    def load(self, path: Path) -> Self:
        super().load(path)
        if not hasattr(self, "network"):  # the folds' weights take turns in one network
            self.network = self.build(pretrained=False).to(self.hardware.device)
        restore(self.network, self.weights)
        return self


def mlp(widths: list[int], activation: str = "relu", dropout: float = 0) -> nn.Sequential:
    """Linear layers from the first width to the last, with an activation between each two."""
    layers: list[nn.Module] = []
    for before, after in pairwise(widths):
        if layers:
            layers.append({"relu": nn.ReLU, "gelu": nn.GELU}[activation]())
        layers += [nn.Dropout(dropout), nn.Linear(before, after)]
    return nn.Sequential(*layers)
