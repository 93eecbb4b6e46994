"""What the reader learns from: a crop of a drawing, with the atoms and bonds that lie in it."""

from typing import NamedTuple

import numpy as np
from PIL import Image, ImageOps

from ...chem.graph import Bond, Graph
from . import Settings
from .network import HYDROGENS, KINDS, REVERSED, STRIDE
from .page import TOLERANCE, near_pairs, turned

TURN_SHARES = np.array([0.88, 0.05, 0.02, 0.05])  # of crops, by quarter turns to the left
SPREAD = 3.0  # of an atom's heat, in pixels
COMMON = {"C": 1, "N": 2, "O": 2}  # how likely a crop is to centre on an atom; any other has 6
VANISHED = 40  # and how much more, if one of its bonds has left no ink


class Crop(NamedTuple):
    ink: np.ndarray  # [crop, crop]
    heat: np.ndarray  # [cells, cells]
    points: np.ndarray  # [atoms, 2]
    atoms: np.ndarray  # [atoms, 3]: the label's number, the hydrogens, and the turn
    ends: np.ndarray  # [pairs, 2, 2]
    kinds: np.ndarray  # [pairs]


def crop(
    grey: Image.Image,
    graph: Graph,
    numbers: dict[str, int],
    settings: Settings,
    random: np.random.Generator,
) -> Crop:
    side, length = settings.crop, graph.bond_length or settings.bond
    kinds = np.zeros((len(graph.labels),) * 2, dtype=np.int64)
    for start, end, kind in graph.bonds:
        kinds[start, end], kinds[end, start] = kind, REVERSED[kind]

    scale = _scale(settings.bond / length, random)
    places, window = np.array(graph.places), round(side / scale)
    interest = np.array([COMMON.get(label, 6) for label in graph.labels])
    interest += 6 * np.isin(kinds, range(Bond.TRIPLE, KINDS)).any(axis=1)
    interest[_by_vanished_lines(grey, graph)] += VANISHED
    centre = random.choice(places, p=interest / interest.sum())
    # Keep the window on the molecule, so that little of it is blank.
    low, high = places.min(axis=0) - 0.6 * length, places.max(axis=0) + 0.6 * length - window
    corner = np.clip(centre - window / 2, np.minimum(low, high), np.maximum(low, high))
    left, top = (corner + random.uniform(-0.15, 0.15, 2) * length).round().astype(int).tolist()
    part = ImageOps.invert(grey).crop((left, top, left + window, top + window))
    ink = np.asarray(part.resize((side, side), Image.Resampling.BILINEAR), dtype=np.float32) / 255
    turn = int(random.choice(4, p=TURN_SHARES))
    ink, places = turned(ink, (places - [left, top]) * side / window, turn)

    cells = (np.arange(side // STRIDE) + 0.5) * STRIDE
    x, y = np.exp(-0.5 * ((places.T[..., None] - cells) / SPREAD) ** 2).astype(np.float32)
    heat = (y[:, :, None] * x[:, None, :]).max(axis=0)

    inside = np.flatnonzero(((places > 4) & (places < side - 4)).all(axis=1))
    points = (places[inside] + random.normal(0, 0.7, (len(inside), 2))).astype(np.float32)
    atoms = [
        (numbers[graph.labels[i]], min(graph.hydrogens[i], HYDROGENS - 1), turn) for i in inside
    ]
    pairs = random.permuted(near_pairs(points, length * scale), axis=1)
    between = kinds[inside[pairs[:, 0]], inside[pairs[:, 1]]]
    table = np.array(atoms, dtype=np.int64).reshape(-1, 3)
    return Crop(ink.copy(), heat, points, table, points[pairs], between)


def _by_vanished_lines(grey: Image.Image, graph: Graph) -> np.ndarray:
    """The numbers of those atoms."""
    pairs = np.array(graph.bonds, dtype=int).reshape(-1, 3)[:, :2]
    middles = np.array(graph.places)[pairs].mean(axis=1).astype(int)
    x, y = (middles.T[:, :, None, None] + np.mgrid[-3:4, -3:4][:, None]).clip(0)
    around = np.asarray(grey)[y.clip(max=grey.height - 1), x.clip(max=grey.width - 1)]
    return pairs[around.min(axis=(1, 2)) > 200].ravel()


def _scale(right: float, random: np.random.Generator) -> float:
    """Mostly as a page will be scaled. At times far off, as it may be before it is measured."""
    luck = random.random()
    if luck < 0.06:
        return float(right * np.exp(random.uniform(-0.5, 0.6)))
    if luck < 0.6 and abs(np.log(right)) < TOLERANCE:
        return 1.0
    return float(right * np.exp(random.uniform(-TOLERANCE, TOLERANCE)))
