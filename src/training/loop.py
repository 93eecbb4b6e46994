"""The training loop of every network."""

import math
import time
from collections.abc import Callable

import torch
from torch import nn
from torch.optim.swa_utils import AveragedModel

from ..workspace.checkpoints import NOWHERE, Arrays, Checkpoint
from ..workspace.errors import InputError
from .course import Course
from .descent import Descent
from .settings import Training
from .sharing import agree

LOOK = 50  # steps between looks at the loss, for each of which a GPU has to be waited on


def train(
    course: Course, watch: Callable[[int, int, float], None], checkpoint: Checkpoint = NOWHERE
) -> None:
    """After a restart, `watch` is told again of the epochs that were done before."""
    network, settings, per_epoch = course.network, course.settings, course.per_epoch
    steps, descent = settings.epochs * per_epoch, Descent(course)
    averaged = AveragedModel(network, use_buffers=True) if settings.average else None
    totals = torch.zeros(settings.epochs, device=course.hardware.device)  # of each epoch's losses
    kept = nn.ModuleList([network, averaged] if averaged else [network])
    kept.register_buffer("totals", totals)

    if state := checkpoint.recall("training"):
        restore(kept, {key[1:]: state.pop(key) for key in list(state) if key.startswith("/")})
        descent.restore(state)
        for epoch in range(descent.done // per_epoch):
            watch(epoch + 1, settings.epochs, totals[epoch].item() / per_epoch)
    saved = time.monotonic()
    for loss in descent.steps(steps, lambda step: pace(step, steps, settings)):
        step, epoch = descent.done, (descent.done - 1) // per_epoch
        totals[epoch] += loss
        if averaged and step > (1 - settings.average) * steps:
            averaged.update_parameters(network)
        due = time.monotonic() - saved >= checkpoint.seconds
        if (due or step % LOOK == 0 or step % per_epoch == 0) and not totals[epoch].isfinite():
            raise InputError(
                f"The loss became {totals[epoch].item()} in epoch {epoch + 1}. "
                "Lower the model's `rate` in params.yaml, or set `clip`."
            )
        if step % per_epoch == 0:
            agree(network)
            watch(epoch + 1, settings.epochs, totals[epoch].item() / per_epoch)
        if due:
            arrays = {f"/{key}": array for key, array in arrays_of(kept).items()}
            checkpoint.keep("training", arrays | descent.state())
            saved = time.monotonic()
    if averaged:
        network.load_state_dict(averaged.module.state_dict())
        agree(network)


def pace(step: int, steps: int, settings: Training) -> float:
    """The learning rate at a step, as a share of its peak."""
    rising = int(settings.warmup * steps)
    if step < rising:
        return (step + 1) / rising
    done = (step - rising) / (steps - rising)
    shapes = {"cosine": (1 + math.cos(math.pi * done)) / 2, "linear": 1 - done, "constant": 1.0}
    return shapes[settings.schedule]


def arrays_of(network: nn.Module) -> Arrays:
    return {name: tensor.cpu().numpy() for name, tensor in network.state_dict().items()}


def restore(network: nn.Module, arrays: Arrays) -> None:
    network.load_state_dict({name: torch.from_numpy(a) for name, a in arrays.items()})
