"""The device and the precision, chosen from the hardware."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from typing import TypeVar

import torch

A = TypeVar("A")
B = TypeVar("B")


@dataclass(frozen=True)
class Hardware:
    device: torch.device
    dtype: torch.dtype  # of the matrix products in large networks

    @property
    def fused_attention(self) -> bool:
        """On a CPU in bf16, two plain products take well under half the time of torch's kernel."""
        return self.device.type != "cpu" or self.dtype == torch.float32

    def autocast(self) -> torch.autocast:
        return torch.autocast(self.device.type, self.dtype, enabled=self.dtype != torch.float32)

    def feed(self, make: Callable[[A], B], items: Iterable[A]) -> Iterator[B]:
        """Batches in order. Threads work ahead for a GPU; a CPU has no cores to spare."""
        if self.device.type == "cpu":
            yield from map(make, items)
            return
        workers = torch.get_num_threads()
        with ThreadPoolExecutor(workers) as pool:
            ahead: deque[Future[B]] = deque()
            for item in items:
                ahead.append(pool.submit(make, item))
                if len(ahead) > workers:
                    yield ahead.popleft().result()
            yield from (future.result() for future in ahead)


PLAIN_CPU = Hardware(torch.device("cpu"), torch.float32)


@cache
def hardware() -> Hardware:
    if torch.cuda.is_available():
        torch.backends.cudnn.deterministic = True
        bf16 = torch.cuda.is_bf16_supported(including_emulation=False)
        return Hardware(torch.device("cuda"), torch.bfloat16 if bf16 else torch.float16)
    if torch.backends.mps.is_available():
        return Hardware(torch.device("mps"), torch.float32)
    # Without these instructions bf16 is emulated, and slower than single precision.
    if torch.cpu._is_avx512_bf16_supported():
        return Hardware(torch.device("cpu"), torch.bfloat16)
    return PLAIN_CPU
