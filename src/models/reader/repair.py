"""From the network's opinions to the likeliest graphs that are sound and in one piece.

Costs are negative log probabilities. A beam search starts from each atom's and each bond's
likeliest choice, and changes one at a time.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from ...chem.graph import Bond, Graph
from ...chem.labels import valences
from .network import HYDROGENS, REVERSED
from .vanished import LETTERED, free_way, with_methyl

NOTHING = ""  # the label of a peak that is no atom; it has the number 0
ORDERS = np.array([Bond(min(kind, other)).order for kind, other in enumerate(REVERSED)])
OVERFULL = 16.0  # the cost of a bond too many on an atom
APART = 11.0  # of a piece that could be joined to another
HYDROGEN = 4.0  # of hydrogens unlike those that were read, at most, as drawings may omit them
MARGIN = 3.0  # graphs that cost this much more than the best are candidates too
BEAM, DEPTH, EDITS, CANDIDATES = 3, 10, 24, 4
FILLED = {"C", "N", "O", "F", "Cl", "Br", "I"}  # never taken for radicals
Choices = tuple[int, ...]  # each atom's label, then each pair's bond order


@dataclass(frozen=True)
class Opinions:
    names: list[str]
    places: np.ndarray  # [atoms, 2]
    labels: np.ndarray  # [atoms, names] costs
    hydrogens: np.ndarray  # [atoms, HYDROGENS] costs
    pairs: np.ndarray  # [pairs, 2]
    kinds: np.ndarray  # [pairs, KINDS] costs
    thin: bool = False  # whether lines may have vanished


class Filling(NamedTuple):
    """How an atom's valence is made up."""

    cost: float
    hydrogens: int
    methyl: np.ndarray | None = None  # the way in which one of those is a methyl that has vanished


def repair(opinions: Opinions) -> list[tuple[Graph, float]]:
    """The best few graphs, each with its cost."""
    search = _Search(opinions)
    costs = {search.start: search.cost(search.start)}
    beam = [search.start]
    for _ in range(DEPTH):
        limit = min(costs.values()) + MARGIN
        found = [new for old in beam for new in search.changes(old, limit) if new not in costs]
        costs |= {new: search.cost(new) for new in found}
        beam = sorted(dict.fromkeys(found), key=costs.__getitem__)[:BEAM]
    best = sorted(costs, key=costs.__getitem__)[:CANDIDATES]
    return [
        search.graph(each, costs[each]) for each in best if costs[each] < costs[best[0]] + MARGIN
    ]


class _Search:
    def __init__(self, opinions: Opinions) -> None:
        self.opinions, self.atoms = opinions, len(opinions.places)
        chances = np.exp(-opinions.kinds) @ (ORDERS[:, None] == np.arange(4))
        tables = (opinions.labels, -np.log(chances + 1e-12))
        self.start: Choices = tuple(n for table in tables for n in table.argmin(axis=1).tolist())
        self.base = float(sum(table.min(axis=1).sum() for table in tables))
        extras = [table - table.min(axis=1, keepdims=True) for table in tables]
        self.extra = [row for table in extras for row in table.tolist()]
        edits = [
            (self.extra[first + row][choice], first + row, choice)
            for first, table in zip((0, self.atoms), extras, strict=True)
            for row, choice in np.argwhere((table > 0) & (table < OVERFULL)).tolist()
        ]
        self.edits = sorted(edits)[:EDITS]
        self.pairs = opinions.pairs.tolist()
        self.hydrogens = np.minimum(opinions.hydrogens, HYDROGEN).tolist()
        self.ways = cache(self.way)
        self.neighbourhoods = _pieces(self.atoms, self.pairs)

    def changes(self, choices: Choices, limit: float) -> Iterator[Choices]:
        """Those that could still cost less than `limit`."""
        spent = self.spent(choices)
        for extra, where, choice in self.edits:
            if spent + extra < limit and choices[where] == self.start[where]:
                yield (*choices[:where], choice, *choices[where + 1 :])

    def spent(self, choices: Choices) -> float:
        return self.base + sum(extra for extra, at, choice in self.edits if choices[at] == choice)

    def bonds(self, choices: Choices) -> list[int]:
        pairs, orders = self.pairs, choices[self.atoms :]
        return [
            n for n, o in enumerate(orders) if o and choices[pairs[n][0]] and choices[pairs[n][1]]
        ]

    def way(self, atom: int, *others: int) -> np.ndarray | None:
        places = self.opinions.places
        return free_way(places[list(others)] - places[atom]) if self.opinions.thin else None

    def filling(self, choices: Choices, bonds: list[int]) -> dict[int, Filling]:
        """For each atom that is there."""
        used, others = [0] * self.atoms, [list[int]() for _ in range(self.atoms)]
        for number in bonds:
            for atom, other in (self.pairs[number], self.pairs[number][::-1]):
                used[atom] += choices[self.atoms + number]
                others[atom].append(other)
        filled = {}
        for atom, label in enumerate(choices[: self.atoms]):
            if label:
                name, costs = self.opinions.names[label], self.hydrogens[atom]
                excess, counts = _room(name, used[atom])
                cost, count = min((costs[n] + odd, n) for n, odd in counts)
                filled[atom] = Filling(cost + OVERFULL * excess, count)
                bare = name in LETTERED and counts[0][0] == 1 and costs[0] < cost
                if bare and (way := self.ways(atom, *others[atom])) is not None:
                    filled[atom] = Filling(costs[0], 1, way)
        return filled

    def cost(self, choices: Choices) -> float:
        bonds = self.bonds(choices)
        filled = self.filling(choices, bonds)
        pieces = _pieces(self.atoms, [self.pairs[n] for n in bonds])
        apart = len({pieces[a] for a in filled}) - len({self.neighbourhoods[a] for a in filled})
        return self.spent(choices) + sum(each.cost for each in filled.values()) + APART * apart

    def graph(self, choices: Choices, cost: float) -> tuple[Graph, float]:
        """Each bond gets the likeliest kind of its order, and doubt about that adds to the cost."""
        opinions, bonds = self.opinions, self.bonds(choices)
        filled, bonded = self.filling(choices, bonds), {a for n in bonds for a in self.pairs[n]}
        names = {atom: opinions.names[choices[atom]] for atom in filled}
        kept = [atom for atom in filled if atom in bonded or names[atom] != "C"]  # not a speck
        orders = np.array(choices[self.atoms :], dtype=int)[bonds]
        chances = np.exp(-opinions.kinds[bonds]) * (orders[:, None] == ORDERS) + 1e-30
        lines = []
        for number, kind in zip(bonds, chances.argmax(axis=1).tolist(), strict=True):
            start, end = map(kept.index, self.pairs[number])
            lines.append([start, end, kind] if kind < len(Bond) else [end, start, REVERSED[kind]])
        labels, hydrogens = [names[a] for a in kept], [filled[a].hydrogens for a in kept]
        doubt = np.log(chances.sum(axis=1) / chances.max(axis=1)).sum()
        graph = Graph(labels, hydrogens, opinions.places[kept].tolist(), lines)
        for number, atom in enumerate(kept):
            if (way := filled[atom].methyl) is not None:
                graph = with_methyl(graph, number, way)
        return graph, cost + float(doubt)


@cache
def _room(label: str, used: int) -> tuple[int, list[tuple[int, float]]]:
    """The bonds that an atom has too many, and the hydrogens that it may have, with their costs."""
    allowed = valences(label) or (used,)
    free = min((valence - used for valence in allowed if valence >= used), default=0)
    free = min(free, HYDROGENS - 1)
    fewer = [] if label in FILLED else [(count, HYDROGEN / 2) for count in range(free)]
    return max(used - max(allowed), 0), [(free, 0.0), *fewer]


def _pieces(atoms: int, pairs: list[list[int]]) -> list[int]:
    """For each atom, one atom that stands for all those joined to it."""
    parents = list(range(atoms))

    def root(atom: int) -> int:
        while parents[atom] != atom:
            parents[atom] = atom = parents[parents[atom]]
        return atom

    for start, end in pairs:
        parents[root(start)] = root(end)
    return [root(atom) for atom in range(atoms)]
