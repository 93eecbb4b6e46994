"""The optimiser's steps. A batch is cut into pieces, for memory or to share among processes."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from ..workspace import ranks
from ..workspace.errors import InputError
from ..workspace.progress import progress
from .course import Course
from .muon import Muon
from .sharing import add_up


class Piece(NamedTuple):
    number: int
    share: float  # of the batch's loss
    tensors: list[Tensor]


class Descent:
    def __init__(self, course: Course) -> None:
        self.course, self.optimizer, hardware = course, _optimizer(course), course.hardware
        self.weights = [p for group in self.optimizer.param_groups for p in group["params"]]
        self.peaks = [group["lr"] for group in self.optimizer.param_groups]
        self.scaler = torch.GradScaler(
            hardware.device.type, enabled=hardware.dtype == torch.float16
        )
        self.pieces = -(-course.settings.pieces // ranks.COUNT) * ranks.COUNT
        self.plan = lru_cache(2)(course.plan)
        self.done = 0

    def steps(self, steps: int, share: Callable[[int], float]) -> Iterator[Tensor]:
        """Take those that are left, each at its `share` of the rate, and yield their losses."""
        while self.done < steps:
            batches = self.course.hardware.feed(self._pieces, range(self.done, steps))
            for pieces in progress(batches, "Training", steps - self.done):
                if (loss := self._gradient(pieces, steps)) is None:
                    self._cut_finer()
                    break
                self._step(share(self.done))
                self.done += 1
                yield loss

    def _pieces(self, step: int) -> list[Piece]:
        """This process's own."""
        course, (epoch, place) = self.course, divmod(step, self.course.per_epoch)
        rows = self.plan(epoch)[place]
        parts = np.array_split(rows, max(min(self.pieces, len(rows) // 2), 1))
        total = course.terms[rows].sum()
        return [
            Piece(number, float(course.terms[part].sum() / total), course.batch(part, epoch))
            for number, part in list(enumerate(parts))[ranks.RANK :: ranks.COUNT]
        ]

    def _gradient(self, pieces: list[Piece], steps: int) -> Tensor | None:
        """The batch's loss, or None if any process ran out of its device's memory."""
        course, hardware = self.course, self.course.hardware
        if not course.network.training:
            course.network.train()
        self.optimizer.zero_grad()
        total = torch.zeros(2, device=hardware.device)  # the loss, and the processes that failed
        failed = False
        try:
            for number, share, tensors in pieces:
                hardware.seed(course.seed, self.done, number)
                with hardware.autocast():
                    loss = share * course.loss(hardware.moved(tensors), self.done, steps)
                self.scaler.scale(loss).backward()
                total[0] += loss.detach()
        except torch.OutOfMemoryError:
            total[1], failed = 1, True
        if ranks.COUNT > 1:
            total = add_up(self.weights, total)
            failed = bool(total[1])
        return None if failed else total[0]

    def _cut_finer(self) -> None:
        if self.pieces >= self.course.settings.batch // 2:
            raise InputError(
                "Not even two rows fit the device's memory. Lower the model's `size` in "
                "params.yaml, or take a smaller backbone."
            )
        self.pieces *= 2
        print(f"Memory is short, so each batch goes in {self.pieces} pieces. Its size is kept.")

    def _step(self, share: float) -> None:
        for group, peak in zip(self.optimizer.param_groups, self.peaks, strict=True):
            group["lr"] = peak * share
        if clip := self.course.settings.clip:
            self.scaler.unscale_(self.optimizer)
            nn.utils.clip_grad_norm_(self.weights, clip)
        self.scaler.step(self.optimizer)
        self.scaler.update()

    def state(self) -> dict[str, np.ndarray]:
        """All but the network."""
        counts = {"done": self.done, "pieces": self.pieces, "scaler": self.scaler.state_dict()}
        return {"counts": np.array(counts)} | {
            f"{number}/{name}": value.cpu().numpy()
            for number, weight in enumerate(self.weights)
            for name, value in self.optimizer.state.get(weight, {}).items()
        }

    def restore(self, state: dict[str, np.ndarray]) -> None:
        counts = state.pop("counts").item()
        self.done, self.pieces = counts["done"], max(counts["pieces"], self.pieces)
        if counts["scaler"]:
            self.scaler.load_state_dict(counts["scaler"])
        for key, array in state.items():
            number, name = key.split("/")
            weight = self.weights[int(number)]
            value = torch.tensor(array, device=weight.device)
            if value.shape == weight.shape:  # a fused step needs the weight's order in memory
                value = torch.empty_like(weight).copy_(value)
            self.optimizer.state[weight][name] = value


def _optimizer(course: Course) -> torch.optim.Optimizer:
    layers, settings = course.layers, course.settings
    frozen = round(settings.freeze * (len(layers) - 1))
    for layer in layers[:frozen]:
        for parameter in layer:
            parameter.requires_grad_(False)
    depths = list(enumerate(reversed(layers[frozen:])))
    if settings.layer_decay == 1:  # a fused step is one call for each group
        depths = [(0, [parameter for _, layer in depths for parameter in layer])]
    groups = [
        {
            "params": [parameter for parameter in layer if (parameter.ndim > 1) == decays],
            "lr": settings.rate * settings.layer_decay**depth,
            "weight_decay": settings.weight_decay * decays,
        }
        for depth, layer in depths
        for decays in (True, False)
    ]
    if settings.optimizer == "muon":
        return Muon(groups, settings.momentum, course.hardware.dtype)
    if settings.optimizer == "sgd":
        return torch.optim.SGD(groups, momentum=settings.momentum)
    adam = torch.optim.AdamW if settings.optimizer == "adamw" else torch.optim.Adam
    return adam(groups, betas=(settings.momentum, 0.999), fused=True)
