"""Putting back a methyl whose one line has vanished, as only level and upright lines do."""

import numpy as np

from ...chem.graph import Bond, Graph
from .page import Page

OUTWARDS = np.array([[-1, 0], [0, -1], [1, 0], [0, 1]])  # in the order of `Page.margins`
SLACK = 0.16  # of a bond
LETTERED = ("N", "O", "S")  # whose hydrogens are written out, so that a missing one tells


def free_way(lines: np.ndarray) -> np.ndarray | None:
    """The level or upright way, if any, that is 120 degrees from each of an atom's lines."""
    if not len(lines):
        return None
    misses = abs(OUTWARDS @ lines.T / np.hypot(*lines.T) + 0.5).max(axis=1)
    return OUTWARDS[misses.argmin()] if misses.min() < SLACK else None


def filling_the_margin(graph: Graph, page: Page) -> list[Graph]:
    """Indigo leaves a margin of one bond. Where one side has more, each way to fill that."""
    bond, margins = graph.bond_length, np.array(page.margins)
    if not (bond and page.thin and (abs(margins / bond - 1) < SLACK).sum() == 3):
        return []
    side = int(margins.argmax())
    way, gap = OUTWARDS[side], margins[side] - np.median(margins)
    if gap < 2 * SLACK * bond:
        return []
    tip = way[side % 2] * page.box[side] + gap  # how far out the methyl ends
    short = (tip - np.array(graph.places) @ way) / bond
    if short.min() < 2 * SLACK:  # it has been put back already
        return []
    fitting = np.flatnonzero(abs(short - 1) < SLACK)
    return [
        with_methyl(graph, atom, way)
        for atom in fitting.tolist()
        if graph.hydrogens[atom] and _reach(graph, atom, way) < 0.1 * bond
    ]


def _reach(graph: Graph, atom: int, way: np.ndarray) -> float:
    """How far the atom's bonds go that way."""
    others = [graph.places[a + b - atom] for a, b, _ in graph.bonds if atom in (a, b)]
    return max((float(np.subtract(place, graph.places[atom]) @ way) for place in others), default=0)


def with_methyl(graph: Graph, atom: int, way: np.ndarray) -> Graph:
    """In place of one of the atom's hydrogens."""
    return Graph(
        [*graph.labels, "C"],
        [*(count - (n == atom) for n, count in enumerate(graph.hydrogens)), 3],
        [*graph.places, (graph.places[atom] + (graph.bond_length or 1) * way).tolist()],
        [*graph.bonds, [atom, len(graph.labels), Bond.SINGLE]],
    )
