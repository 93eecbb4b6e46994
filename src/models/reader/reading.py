"""Reading one page: find its scale and turn, repair what is seen, and try again if unsure."""

import re
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import torch
from PIL import Image
from torch import Tensor

from ...chem.graph import Graph
from . import Settings
from .crops import TURN_SHARES
from .network import REVERSED, STRIDE, Reader, peaks
from .page import TOLERANCE, Page, distances, near_pairs
from .repair import NOTHING, Opinions, repair
from .vanished import filling_the_margin

MOST_ATOMS = 400
MOST_PAIRS = 12 * MOST_ATOMS
RARITY = 5.0  # the cost of an isotope or a charge, as training shows far more of them than life


class Reading(NamedTuple):
    graph: Graph  # with places in the whole image
    confidence: float


@dataclass(frozen=True)
class Look:
    """The atoms of a page that is shown at one scale and turn."""

    scale: float
    turn: int
    ink: np.ndarray
    features: Tensor
    points: np.ndarray
    labels: np.ndarray
    hydrogens: np.ndarray
    bond: float | None  # the length of a bond in what is shown
    better_turn: int


class PageReader:
    def __init__(self, network: Reader, names: list[str], settings: Settings) -> None:
        self.network, self.names, self.settings = network, names, settings
        self.rarity = RARITY * torch.tensor([bool(re.search(r"^\d|[+-]$", n)) for n in names])

    def read(self, grey: Image.Image) -> list[Reading]:
        """The likeliest reading comes first. A blank page has none."""
        page = Page.of(grey)
        if page is None:
            return []
        look = self.settled(page)
        readings = self.readings(page, look)
        right = look.scale * self.settings.bond / (look.bond or self.settings.bond)
        if look.turn:  # most letters look the same upside down, so it may be the other way up
            other = self.look(page, look.scale, (look.turn + 2) % 4)
            if _best(theirs := self.readings(page, other)) > _best(readings):
                look, readings = other, theirs
        for share in self.settings.scales:
            if _best(readings) >= self.settings.sure:
                break
            readings += self.readings(page, self.look(page, right * share, look.turn))
        for number, (graph, confidence) in enumerate(list(readings)):
            if grown := filling_the_margin(graph, page):
                readings[number] = Reading(graph, 0.1 * confidence)
                readings += [Reading(each, 0.9 * confidence / len(grown)) for each in grown]
        return sorted(readings, key=lambda each: -each.confidence)

    def settled(self, page: Page) -> Look:
        """Each look measures the scale and the turn for the next, until one finds them right."""
        wanted = self.settings.bond
        scale = wanted / page.guessed_bond
        look = self.look(page, 1 if abs(np.log(scale)) < TOLERANCE else scale, 0)
        for _ in range(2):
            off = wanted / (look.bond or wanted)
            if abs(np.log(off)) < TOLERANCE and look.better_turn == look.turn:
                break
            look = self.look(page, look.scale * off, look.better_turn)
        return look

    def look(self, page: Page, scale: float, turn: int) -> Look:
        scale = page.limited(scale)
        ink = page.shown(scale, turn)
        features, logits = self.network(torch.from_numpy(ink)[None])
        owners, found = peaks(logits, MOST_ATOMS)
        named, *others = self.network.atoms(features, owners, found)
        labels, hydrogens, turns = map(_costs, (named - self.rarity, *others))
        points, read = found.numpy(), np.array(self.names)[labels.argmin(axis=1)]

        bond, there = None, points[read != NOTHING]
        if len(there) > 1:
            bond = float(np.median(np.sort(distances(there, there), axis=1)[:, 1])) or None
        # Each atom's letters give evidence. How seldom drawings are turned counts only once.
        prior = -np.log(TURN_SHARES)
        evidence = (turns[~np.isin(read, (NOTHING, "C"))] - prior).sum(axis=0) + prior
        better = (turn - int(evidence.argmin())) % 4
        return Look(scale, turn, ink, features, points, labels, hydrogens, bond, better)

    def readings(self, page: Page, look: Look) -> list[Reading]:
        bond = look.bond or self.settings.bond
        pairs = near_pairs(look.points, bond)[:MOST_PAIRS]
        ends = torch.from_numpy(look.points[np.concatenate([pairs, pairs[:, ::-1]])])
        owners = torch.zeros(len(ends), dtype=torch.long)
        logits = self.network.bonds(look.features, owners, ends)
        kinds = _costs((logits[: len(pairs)] + logits[len(pairs) :, REVERSED]) / 2)
        opinions = Opinions(
            self.names, look.points, look.labels, look.hydrogens, pairs, kinds, page.thin
        )

        readings = []
        for graph, cost in repair(opinions):
            if graph.labels:
                points = np.array(graph.places)
                confidence = np.exp(-min(cost, 50)) * _explained(look.ink, points, bond) ** 2
                places = page.original(points, look.ink, look.scale, look.turn)
                readings.append(Reading(replace(graph, places=places.tolist()), float(confidence)))
        return readings


def _best(readings: list[Reading]) -> float:
    return max((each.confidence for each in readings), default=0)


def _costs(logits: Tensor) -> np.ndarray:
    return -logits.log_softmax(dim=1).numpy().astype(float)


def _explained(ink: np.ndarray, points: np.ndarray, bond: float) -> float:
    """The share of the ink that lies near an atom. It is small for a photo or a page of text."""
    inked = np.argwhere(ink[::STRIDE, ::STRIDE] > 0.25)[:, ::-1] * STRIDE
    inked = inked[:: len(inked) // 500 + 1]
    return float((distances(inked, points).min(axis=1) < bond).sum() / max(len(inked), 1))
