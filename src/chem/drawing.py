"""Drawing molecules, worn as a scanned page is or printed as in a patent, with their graphs."""

import base64
import io
import json
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from indigo import IndigoException
from PIL import Image, ImageDraw, ImageFont

from . import habits
from .guard import guarded
from .molecules import inchi_of, parse
from .renderers import TIMES, by_indigo, by_rdkit

CAPTIONS = ["{}", "({})", "{}a", "(I)", "(II)", "(IV)", "Formula {}", "Compound {}", "Example {}"]
CAPTIONS += ["{}", "Chiral", "(III)", "Formula II"]


class Drawing(NamedTuple):
    label: str
    png: bytes
    graph: str  # a `Graph` as JSON


def draw(
    texts: Sequence[str],
    bond: tuple[float, float],
    seed: int,
    printed: float = 0,
    decorated: float = 0,
    first: int = 0,
) -> list[Drawing | None]:
    """Each molecule, with bonds between these lengths in pixels. None where that fails.

    The shares `printed` and `decorated` are those of `Drawings`. A long list may be drawn in parts,
    each with the number of its `first` molecule.
    """
    jobs = [(text, bond, printed, decorated, (seed, row)) for row, text in enumerate(texts, first)]
    done = guarded(_draw, jobs)
    return [each and Drawing(each[0], base64.b64decode(each[1]), each[2]) for each in done]


def _draw(job: list[Any]) -> tuple[str | None, str, str]:
    label, bond, printed, decorated, seed = job
    random, molecule = np.random.default_rng(seed), parse(label)
    printed = random.random() < printed
    length = bond[0] * (bond[1] / bond[0]) ** random.random() ** 2  # short ones are harder
    if random.random() < (0.98 if printed else 0.75):
        molecule = habits.with_amides(molecule)
    if random.random() < decorated * (3 if printed else 1):
        molecule = habits.decorated(molecule, habits.RARE + habits.ENDINGS * 2 * printed, random)
        label = inchi_of(molecule)
    if printed and random.random() < decorated / 4:
        molecule = habits.with_salt(molecule)
        label = inchi_of(molecule)
    if random.random() < (0.15 if printed else 0.9):
        molecule = habits.with_stereo_hydrogens(molecule)
    if printed:
        molecule = habits.abbreviated(molecule, random.choice([0.2, 0.9]), random)
        grey, graph = by_rdkit(habits.lettered(molecule, random), length, random)
        image = _captioned(grey, length, random)
    else:
        shrink = random.uniform(1.05, 1.4)
        try:
            grey, graph = by_indigo(molecule, shrink * length, random)
        except IndigoException as error:
            raise ValueError(error) from None
        image, graph = _worn(grey, shrink, random), graph.moved(1 / shrink)
    png = io.BytesIO()
    image.save(png, "PNG", compress_level=1)
    return label, base64.b64encode(png.getvalue()).decode(), json.dumps(vars(graph))


def _captioned(grey: np.ndarray, bond: float, random: np.random.Generator) -> Image.Image:
    """Perhaps with a few words on a blank part of the page, for a reader to pass over."""
    image, font = Image.fromarray(grey), ImageFont.truetype(TIMES, round(bond / 2))
    pen, text = ImageDraw.Draw(image), random.choice(CAPTIONS).format(random.integers(1, 200))
    place = tuple(random.integers(image.size).tolist())
    around = np.add(pen.textbbox(place, text, font), np.array([-0.6, -0.6, 0.6, 0.6]) * bond)
    left, top, right, bottom = around.clip(0).astype(int)
    if grey[top:bottom, left:right].min() == 255:
        pen.text(place, text, 0, font)
    return image


def _worn(grey: np.ndarray, shrink: float, random: np.random.Generator) -> Image.Image:
    """Thin strokes partly vanish on a coarser grid of pixels, ink flakes off, and specks appear."""
    width, height = (int(length / shrink) - 1 for length in grey.shape[::-1])
    box = (0, 0, width * shrink, height * shrink)
    sampling = Image.Resampling.NEAREST if random.random() < 0.75 else Image.Resampling.BOX
    grey = np.asarray(Image.fromarray(grey).resize((width, height), sampling, box))
    ink = grey < 255
    limits = random.normal(random.uniform(100, 150), random.uniform(0, 25), ink.sum())
    ink[ink] = (grey[ink] < limits) & (random.random(len(limits)) > random.uniform(0, 0.18))
    ink.flat[random.integers(ink.size, size=random.poisson(ink.size / 10_000))] = True
    return Image.fromarray(~ink)
