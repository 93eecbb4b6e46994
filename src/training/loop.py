"""The training loop of every network."""

import math
from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor, nn
from torch.optim.swa_utils import AveragedModel

from ..workspace.errors import InputError
from ..workspace.progress import progress
from .device import Hardware
from .settings import Training

Layers = list[list[nn.Parameter]]  # from the input to the head


def train(
    network: nn.Module,
    layers: Layers,
    inputs: Callable[[np.ndarray, int], list[Tensor]],  # of these rows in this epoch
    codes: Tensor,
    loss_of: Callable[[Tensor, Tensor, float], Tensor],
    settings: Training,
    hardware: Hardware,
    seed: int,
    watch: Callable[[int, int, float], None],
) -> None:
    """Row order and mixup depend on the seed, the epoch and the step alone."""
    device = hardware.device
    # Batches are of nearly one size, because a last batch of one row would upset batch norms.
    per_epoch = max(1, round(len(codes) / settings.batch))
    steps = settings.epochs * per_epoch
    optimizer = _optimizer(layers, settings)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda s: pace(s, steps, settings))
    scaler = torch.GradScaler(device.type, enabled=hardware.dtype == torch.float16)
    averaged = AveragedModel(network, use_buffers=True) if settings.average else None

    def plan(epoch: int) -> list[np.ndarray]:
        order = np.random.default_rng([seed, epoch]).permutation(len(codes))
        return np.array_split(order, per_epoch)

    batches = hardware.feed(
        lambda job: (inputs(*job), codes[job[0]]),
        ((rows, epoch) for epoch in range(settings.epochs) for rows in plan(epoch)),
    )
    total = torch.zeros((), device=device)
    network.train()
    for step, (tensors, wanted) in enumerate(progress(batches, "Training", steps)):
        batch = [tensor.to(device) for tensor in (*tensors, wanted)]
        if settings.mixup:
            share = np.random.default_rng([seed, step, 1]).beta(settings.mixup, settings.mixup)
            batch = [share * tensor + (1 - share) * tensor.flip(0) for tensor in batch]
        with hardware.autocast():
            outputs = network(*batch[:-1])
        loss = loss_of(outputs.float(), batch[-1], settings.label_smoothing)

        optimizer.zero_grad()
        scaler.scale(loss).backward()
        if settings.clip:
            scaler.unscale_(optimizer)
            nn.utils.clip_grad_norm_(network.parameters(), settings.clip)
        scaler.step(optimizer)
        scaler.update()
        schedule.step()
        total += loss.detach()

        if averaged and step + 1 > (1 - settings.average) * steps:
            averaged.update_parameters(network)
        if (step + 1) % per_epoch == 0:
            epoch, mean_loss = (step + 1) // per_epoch, total.item() / per_epoch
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


def pace(step: int, steps: int, settings: Training) -> float:
    """The learning rate at a step, as a share of its peak."""
    rising = int(settings.warmup * steps)
    if step < rising:
        return (step + 1) / rising
    done = (step - rising) / (steps - rising)
    shapes = {"cosine": (1 + math.cos(math.pi * done)) / 2, "linear": 1 - done, "constant": 1.0}
    return shapes[settings.schedule]


def _optimizer(layers: Layers, settings: Training) -> torch.optim.Optimizer:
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
    if settings.optimizer == "sgd":
        return torch.optim.SGD(groups, momentum=settings.momentum)
    adam = torch.optim.AdamW if settings.optimizer == "adamw" else torch.optim.Adam
    return adam(groups, betas=(settings.momentum, 0.999), fused=True)
