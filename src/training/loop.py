"""The training loop of every network."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count, islice

import numpy as np
import torch
from torch import Tensor, nn
from torch.optim.swa_utils import AveragedModel

from ..workspace.errors import InputError
from ..workspace.progress import progress
from .device import Hardware
from .muon import Muon
from .settings import Training

Layers = list[list[nn.Parameter]]  # from the input to the head
Loss = Callable[[list[Tensor], int, int], Tensor]  # of a batch, at this step of so many
POOL = 8  # batches that are sorted by length together


@dataclass(frozen=True)
class Course:
    """A network and all that it is to learn from."""

    network: nn.Module
    layers: Layers
    batch: Callable[[np.ndarray, int], list[Tensor]]  # of these rows in this epoch
    loss: Loss
    lengths: np.ndarray  # of each row; a batch holds similar ones, to spare padding
    settings: Training
    hardware: Hardware
    seed: int

    @property
    def per_epoch(self) -> int:
        # Batches are of nearly one size, because a last batch of one row would upset batch norms.
        return max(1, round(len(self.lengths) / self.settings.batch))

    def plan(self, epoch: int) -> list[np.ndarray]:
        """The rows of each batch. They depend on the seed and the epoch alone."""
        random = np.random.default_rng([self.seed, epoch])
        order = random.permutation(len(self.lengths))
        pool = np.arange(len(order)) // (POOL * self.settings.batch)
        batches = np.array_split(order[np.lexsort((self.lengths[order], pool))], self.per_epoch)
        return [batches[index] for index in random.permutation(len(batches))]


def train(course: Course, watch: Callable[[int, int, float], None]) -> None:
    network, settings, per_epoch = course.network, course.settings, course.per_epoch
    steps = settings.epochs * per_epoch
    averaged = AveragedModel(network, use_buffers=True) if settings.average else None
    total = torch.zeros((), device=course.hardware.device)
    for step, loss in enumerate(descend(course, steps, lambda s: pace(s, steps, settings)), 1):
        total += loss
        if averaged and step > (1 - settings.average) * steps:
            averaged.update_parameters(network)
        if step % per_epoch == 0:
            epoch, mean_loss = step // per_epoch, total.item() / per_epoch
            if not math.isfinite(mean_loss):
                raise InputError(
                    f"The loss became {mean_loss} in epoch {epoch}. "
                    "Lower the model's `rate` in params.yaml, or set `clip`."
                )
            watch(epoch, settings.epochs, mean_loss)
            total.zero_()
            network.train()
    if averaged:
        network.load_state_dict(averaged.module.state_dict())


def descend(course: Course, steps: int, share: Callable[[int], float]) -> Iterator[Tensor]:
    """Take the steps, each at its `share` of the learning rate, and yield their losses."""
    settings, hardware = course.settings, course.hardware
    optimizer = _optimizer(course.layers, settings, hardware)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, share)
    scaler = torch.GradScaler(hardware.device.type, enabled=hardware.dtype == torch.float16)
    jobs = islice(((rows, epoch) for epoch in count() for rows in course.plan(epoch)), steps)

    def pieces(job: tuple[np.ndarray, int]) -> list[list[Tensor]]:
        rows, epoch = job
        parts = np.array_split(rows, max(min(settings.pieces, len(rows) // 2), 1))
        return [course.batch(part, epoch) for part in parts]

    course.network.train()
    for step, batch in enumerate(progress(hardware.feed(pieces, jobs), "Training", steps)):
        optimizer.zero_grad()
        total = torch.zeros((), device=hardware.device)
        for piece in batch:
            with hardware.autocast():
                loss = course.loss([tensor.to(hardware.device) for tensor in piece], step, steps)
            scaler.scale(loss / len(batch)).backward()
            total += loss.detach() / len(batch)
        if settings.clip:
            scaler.unscale_(optimizer)
            nn.utils.clip_grad_norm_(course.network.parameters(), settings.clip)
        scaler.step(optimizer)
        scaler.update()
        schedule.step()
        yield total


def pace(step: int, steps: int, settings: Training) -> float:
    """The learning rate at a step, as a share of its peak."""
    rising = int(settings.warmup * steps)
    if step < rising:
        return (step + 1) / rising
    done = (step - rising) / (steps - rising)
    shapes = {"cosine": (1 + math.cos(math.pi * done)) / 2, "linear": 1 - done, "constant": 1.0}
    return shapes[settings.schedule]


def _optimizer(layers: Layers, settings: Training, hardware: Hardware) -> torch.optim.Optimizer:
    frozen = round(settings.freeze * (len(layers) - 1))
    for layer in layers[:frozen]:
        for parameter in layer:
            parameter.requires_grad_(False)
    groups = [
        {
            "params": [parameter for parameter in layer if (parameter.ndim > 1) == decays],
            "lr": settings.rate * settings.layer_decay**depth,
            "weight_decay": settings.weight_decay * decays,
        }
        for depth, layer in enumerate(reversed(layers[frozen:]))
        for decays in (True, False)
    ]
    if settings.optimizer == "muon":
        return Muon(groups, settings.momentum, hardware.dtype)
    if settings.optimizer == "sgd":
        return torch.optim.SGD(groups, momentum=settings.momentum)
    adam = torch.optim.AdamW if settings.optimizer == "adamw" else torch.optim.Adam
    return adam(groups, betas=(settings.momentum, 0.999), fused=True)
