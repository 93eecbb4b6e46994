"""The device and the precision, chosen from the hardware."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
import torch
from torch import Tensor

from ..workspace import ranks
from ..workspace.errors import InputError
from ..workspace.threads import in_threads
from .workers import CAN_FORK, in_processes

WORTH_FORKING = 40  # batches


@dataclass(frozen=True)
class Hardware:
    device: torch.device
    dtype: torch.dtype  # of the matrix products in large networks

    @property
    def fused_attention(self) -> bool:
        """On a CPU in bf16, two plain products take well under half the time of torch's kernel."""
        return self.device.type != "cpu" or self.dtype == torch.float32

    @property
    def forks(self) -> bool:
        return self.device.type == "cuda" and CAN_FORK

    def autocast(self) -> torch.autocast:
        return torch.autocast(self.device.type, self.dtype, enabled=self.dtype != torch.float32)

    def scaled(self, rows: int) -> int:
        """How many rows to take at once, where a CPU takes these."""
        return rows * {"cpu": 1, "mps": 4, "cuda": 8}[self.device.type]

    def moved(self, tensors: list[Tensor]) -> list[Tensor]:
        return [each.to(self.device, non_blocking=self.device.type == "cuda") for each in tensors]

    def seed(self, *numbers: int) -> None:
        """For dropout and the like. It is far quicker than `torch.manual_seed`."""
        seed = int(np.random.SeedSequence(numbers).generate_state(1)[0])
        torch.default_generator.manual_seed(seed)
        if self.device.type != "cpu":
            torch.get_device_module(self.device).manual_seed(seed)

    def feed[A, B](self, make: Callable[[A], B], items: Sequence[A]) -> Iterator[B]:
        """Batches in order. Workers go ahead for a GPU; a CPU has no cores to spare."""
        if self.device.type == "cpu":
            return map(make, items)
        if self.forks and len(items) >= WORTH_FORKING:
            return in_processes(make, items, pinned=True)
        return in_threads(make, items)


PLAIN_CPU = Hardware(torch.device("cpu"), torch.float32)


@cache
def cpu() -> Hardware:
    # Without these instructions bf16 is emulated, and slower than single precision.
    bf16 = torch.cpu._is_avx512_bf16_supported()
    return Hardware(torch.device("cpu"), torch.bfloat16) if bf16 else PLAIN_CPU


@cache
def hardware() -> Hardware:
    if torch.cuda.is_available():
        if (count := torch.cuda.device_count()) <= ranks.LOCAL_RANK:
            raise InputError(f"params.yaml: compute.processes is above the {count} GPUs. Lower it.")
        torch.cuda.set_device(ranks.LOCAL_RANK)
        torch.backends.cudnn.deterministic = True
        bf16 = torch.cuda.is_bf16_supported(including_emulation=False)
        device = torch.device("cuda", ranks.LOCAL_RANK)
        return Hardware(device, torch.bfloat16 if bf16 else torch.float16)
    if torch.backends.mps.is_available() and ranks.COUNT == 1:
        return Hardware(torch.device("mps"), torch.float32)
    return cpu()
