"""A methyl whose one line has vanished leaves no ink, but the page's frame may still tell of it.

Indigo leaves one bond's length of margin on each side. Only level and upright lines vanish whole.
"""

import numpy as np

from ...chem.graph import Bond, Graph
from .page import Page

OUTWARDS = np.array([[-1, 0], [0, -1], [1, 0], [0, 1]])  # in the order of `Page.margins`
SLACK = 0.16  # of a bond
THIN = 1.6  # pixels; a wider line cannot vanish


def with_lost_methyl(graph: Graph, page: Page) -> list[Graph]:
    """Where one margin alone is too wide, each way for a methyl to fill it."""
    bond, margins = graph.bond_length, np.array(page.margins)
    if not bond or page.stroke > THIN or (abs(margins / bond - 1) < SLACK).sum() != 3:
        return []
    side, places = int(margins.argmax()), np.array(graph.places)
    way, gap = OUTWARDS[side], margins[side] - np.median(margins)
    if gap < 2 * SLACK * bond:
        return []
    tip = way[side % 2] * page.box[side] + gap  # how far out the methyl ends
    graphs = []
    for atom in np.flatnonzero(abs(places @ way + bond - tip) < SLACK * bond).tolist():
        others = [a + b - atom for a, b, _ in graph.bonds if atom in (a, b)]
        if graph.hydrogens[atom] and ((places[others] - places[atom]) @ way < 0.1 * bond).all():
            hydrogens = [count - (n == atom) for n, count in enumerate(graph.hydrogens)]
            grown = Graph(
                labels=[*graph.labels, "C"],
                hydrogens=[*hydrogens, 3],
                places=[*graph.places, (places[atom] + bond * way).tolist()],
                bonds=[*graph.bonds, [atom, len(places), Bond.SINGLE]],
            )
            graphs.append(grown)
    return graphs
