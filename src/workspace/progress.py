"""A progress bar with the time left, for work that keeps the user waiting."""

from collections.abc import Iterable, Iterator

from rich.console import Console
from rich.progress import track

from . import ranks


def progress[T](items: Iterable[T], title: str, total: int) -> Iterator[T]:
    console = Console(stderr=True, markup=False)
    yield from track(
        items,
        title,
        total,
        console=console,
        transient=True,
        refresh_per_second=2,
        disable=not console.is_terminal or bool(ranks.LOCAL_RANK) or total < 2,
    )
