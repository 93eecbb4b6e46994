"""As `in_threads`, for work that is mostly Python. Tensors come back through shared memory."""

import sys
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from torch.utils.data import DataLoader

from ..workspace.errors import InputError
from ..workspace.threads import WORKERS

CAN_FORK = sys.platform == "linux"  # elsewhere a worker would have to import and load everything


def in_processes[A, B](
    make: Callable[[A], B], items: Sequence[A], pinned: bool = False
) -> Iterator[B]:
    def made(item: Any) -> B | InputError:
        try:
            return make(item)
        except InputError as error:  # the loader would put a traceback into its message
            return error

    dataset: Any = items
    for result in DataLoader(
        dataset,
        batch_size=None,
        collate_fn=made,
        num_workers=min(WORKERS, len(items)),
        pin_memory=pinned,
        multiprocessing_context="fork",
    ):
        if isinstance(result, InputError):
            raise result
        yield result
