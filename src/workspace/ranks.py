"""The processes that share a stage under `torchrun`. Alone, a process never imports accelerate."""

import os
from functools import cache
from typing import Any

LAUNCHED = "TORCHELASTIC_RUN_ID" in os.environ
COUNT = int(os.environ["WORLD_SIZE"]) if LAUNCHED else 1
RANK = int(os.environ["RANK"]) if LAUNCHED else 0
LOCAL_COUNT = int(os.environ["LOCAL_WORLD_SIZE"]) if LAUNCHED else 1
LOCAL_RANK = int(os.environ["LOCAL_RANK"]) if LAUNCHED else 0  # a machine's first process writes


@cache
def group() -> Any:
    """accelerate's state, which joins the processes and gives each its device."""
    import torch
    from accelerate import PartialState

    return PartialState(cpu=not torch.cuda.is_available())


def gathered[T](value: T) -> list[T]:
    """Every process's value, in the order of their ranks."""
    if COUNT == 1:
        return [value]
    from accelerate.utils import gather_object

    group()
    return list(gather_object([value]))


def firsts[T](value: T) -> T:
    """The first process's value."""
    if COUNT == 1:
        return value
    from accelerate.utils import broadcast_object_list

    group()
    shared: list[T] = broadcast_object_list([value])
    return shared[0]
