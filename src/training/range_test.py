"""Smith, "Cyclical Learning Rates for Training Neural Networks" (2017): the range test."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from ..workspace.files import staged
from .course import Course
from .descent import Descent

LOWEST, HIGHEST = 1e-6, 3.0


@dataclass(frozen=True)
class RangeTest:
    rates: np.ndarray
    losses: np.ndarray  # smoothed

    @property
    def suggestion(self) -> float:
        """The loss is least where training is about to break, so a tenth of that rate is safe."""
        return float(f"{self.rates[self.losses.argmin()] / 10:.1g}")

    def plot(self, title: str, path: Path) -> None:
        figure = Figure(figsize=(6, 3.5), layout="constrained")
        axes = figure.subplots()
        axes.semilogx(self.rates, self.losses)
        axes.axvline(self.suggestion, color="tab:orange", label=f"suggested: {self.suggestion:g}")
        axes.set(title=title, xlabel="learning rate", ylabel="training loss, smoothed")
        axes.legend()
        with staged(path) as scratch:
            figure.savefig(scratch, format="png", dpi=150)


def range_test(course: Course, steps: int) -> RangeTest:
    """Raise the rate at every step until the loss runs away."""
    rates, mean = np.geomspace(LOWEST, HIGHEST, steps + 1), 0.0
    losses: list[float] = []
    descent = Descent(course).steps(steps, lambda step: rates[step] / course.settings.rate)
    for step, loss in enumerate(descent):
        mean = 0.85 * mean + 0.15 * loss.item()
        smoothed = mean / (1 - 0.85 ** (step + 1))
        if step > steps / 10 and not smoothed < 2 * max(losses[: steps // 10 + 1]):
            break
        losses.append(smoothed)
    settled = len(losses) // 10  # before that, the mean is of too few batches
    return RangeTest(rates[settled : len(losses)], np.array(losses[settled:]))
