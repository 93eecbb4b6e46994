"""A function of many items, worked out ahead on all cores and given back in order."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor

from . import ranks

WORKERS = min(max((os.cpu_count() or 1) // ranks.LOCAL_COUNT, 1), 16)


def in_threads[A, B](make: Callable[[A], B], items: Iterable[A]) -> Iterator[B]:
    with ThreadPoolExecutor(WORKERS) as pool:
        ahead: deque[Future[B]] = deque()
        for item in items:
            ahead.append(pool.submit(make, item))
            if len(ahead) > WORKERS:
                yield ahead.popleft().result()
        yield from (future.result() for future in ahead)
