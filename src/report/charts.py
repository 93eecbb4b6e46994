"""Charts as coordinates. The page draws them in SVG, so that they follow its colours."""

from dataclasses import dataclass

import numpy as np

LEFT, RIGHT, TOP, BOTTOM = 52, 312, 10, 180
POINTS = 1000  # in a chart, at most


@dataclass(frozen=True)
class Chart:
    title: str
    x_name: str
    y_name: str
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]
    paths: dict[str, str]  # by their class in the page's style


class _Axis:
    def __init__(self, values: np.ndarray, start: int, end: int, whole: bool = False) -> None:
        low, high = float(values.min()), float(values.max())
        room = (high - low) * 0.03 or abs(high) * 0.1 or 1
        self.span, self.ends = (low - room, high + room), (start, end)
        rough = max((self.span[1] - self.span[0]) / 5, whole)
        unit = 10.0 ** np.floor(np.log10(rough))
        step = next(unit * each for each in (1, 2, 5, 10) if unit * each >= rough)
        marks = np.arange(np.ceil(self.span[0] / step), self.span[1] / step) * step
        self.ticks = list(zip(self(marks), map(_short, marks), strict=True))

    def __call__(self, values: np.ndarray) -> list[float]:
        return list(np.interp(values, self.span, self.ends).round(1).tolist())


def _short(value: float) -> str:
    for size, letter in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if size * (10 if letter == "k" else 1) <= abs(value) < 1e12:
            return f"{value / size:.4g}{letter}"
    return f"{value + 0:.4g}"


def _line(xs: list[float], ys: list[float]) -> str:
    return "M" + "L".join(f"{x} {y}" for x, y in zip(xs, ys, strict=True))


def _dots(xs: list[float], ys: list[float]) -> str:
    return "".join(f"M{x} {y}h0" for x, y in zip(xs, ys, strict=True))


def curve(title: str, epochs: np.ndarray, values: np.ndarray, name: str) -> Chart:
    known = np.flatnonzero(np.isfinite(values))
    known = known[:: len(known) // POINTS + 1]
    x, y = _Axis(epochs, LEFT, RIGHT, whole=True), _Axis(values[known], BOTTOM, TOP)
    places = x(epochs[known]), y(values[known])
    paths = {"line": _line(*places), "marks": _dots(*places) if len(known) < 30 else ""}
    return Chart(title, "epoch", name, x.ticks, y.ticks, paths)


def against(title: str, xs: np.ndarray, ys: np.ndarray, names: tuple[str, str]) -> Chart:
    """On one scale, with the line on which the two are equal. A few points are joined."""
    xs, ys = (each[:: len(each) // POINTS + 1] for each in (xs, ys))
    both = np.concatenate([xs, ys])
    x, y = _Axis(both, LEFT, RIGHT), _Axis(both, BOTTOM, TOP)
    ends = np.array(x.span)
    paths = {
        "ideal": _line(x(ends), y(ends)),
        "dots" if len(xs) > 12 else "marks": _dots(x(xs), y(ys)),
    }
    return Chart(title, *names, x.ticks, y.ticks, paths)


def histogram(title: str, values: np.ndarray, name: str) -> Chart:
    whole = bool((values == values.round()).all() and np.ptp(values) < 40)
    bins = np.arange(values.min() - 0.5, values.max() + 1) if whole else 24
    counts, edges = np.histogram(values, bins)
    x, y = _Axis(edges, LEFT, RIGHT, whole), _Axis(np.append(counts, 0), BOTTOM, TOP, whole=True)
    outline = _line(x(np.repeat(edges, 2)), y(np.pad(np.repeat(counts, 2), 1)))
    return Chart(title, name, "rows", x.ticks, y.ticks, {"area": outline})
