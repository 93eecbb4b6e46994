"""`--minutes`: of the presets at every effort, the one that should take as long as was asked."""

import time
from collections.abc import Callable, Iterator

import numpy as np

from ..data.sources import Sources
from ..tasks import Task
from .choice import Choice
from .rehearsal import Rehearsal

EFFORTS = np.geomspace(0.02, 2000, 110).tolist()
OVER, UNDER = 1.08, 0.88  # shares of the time that count as filling it
FULL = 0.3  # below this effort, `best` spreads the time too thinly


def filling(
    seconds: float,
    start: float,
    choose: Callable[[str, float], Choice],
    sources: Sources,
    task: Task,
    labels: np.ndarray,
) -> tuple[Choice, float]:
    """And the seconds that it should take. Both count from `start`, on the monotonic clock."""
    rehearsal = Rehearsal(sources, task, labels)

    def spent() -> float:
        return time.monotonic() - start

    def ladder(preset: str, least: float) -> Iterator[tuple[Choice, float]]:
        """Up to the first rung that is too long."""
        for effort in (each for each in EFFORTS if each >= least):
            choice = choose(preset, effort)
            yield choice, (expected := rehearsal.seconds(choice))
            if expected + spent() > OVER * seconds:
                return

    def miss(rung: tuple[Choice, float]) -> float:
        return float(abs(np.log((rung[1] + spent()) / seconds)))

    def nearest() -> tuple[Choice, float]:
        fast = list(ladder("fast", 0))
        rungs = list(ladder("best", FULL)) if fast[0][1] + spent() < UNDER * seconds else []
        return min(
            [rung for rung in rungs if miss(rung) < -np.log(UNDER)] or fast + rungs, key=miss
        )

    rehearsal.confirm(nearest()[0])
    choice, expected = nearest()
    return choice, expected + spent()
