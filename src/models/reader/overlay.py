"""A picture of what was read, laid over the drawing."""

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from ...chem.graph import Bond, Graph

BOND = 70  # pixels
LONGEST = 3000
COLOURS = {Bond.WEDGE: "#d55e00", Bond.HASH: "#d55e00", Bond.UNSET: "#009e73"}


def overlay(image: Image.Image, graph: Graph) -> Image.Image:
    scale = min(BOND / (graph.bond_length or BOND), LONGEST / max(image.size))
    image = image.resize((max(round(image.width * scale), 1), max(round(image.height * scale), 1)))
    image = Image.blend(image, Image.new("RGB", image.size, "white"), 0.45)
    pen, places = ImageDraw.Draw(image), np.array(graph.moved(scale).places)
    for first, second, kind in graph.bonds:
        start, end, colour = places[first], places[second], COLOURS.get(Bond(kind), "#0072b2")
        side = (end - start)[::-1] * [1, -1] / (np.linalg.norm(end - start) + 1e-6)
        if kind in (Bond.WEDGE, Bond.HASH):
            corners = np.concatenate([start, end + 6 * side, end - 6 * side]).tolist()
            pen.polygon(corners, colour if kind == Bond.WEDGE else None, colour)
            continue
        for line in range(Bond(kind).order):
            shift = 5 * side * (line - (Bond(kind).order - 1) / 2)
            pen.line([*(start + shift), *(end + shift)], colour, 2)
    font = ImageFont.load_default(16)
    for label, hydrogens, (x, y) in zip(graph.labels, graph.hydrogens, places, strict=True):
        pen.circle((x, y), 3, "#b00020")
        if label != "C":
            text = label + ("H" if hydrogens else "") + (str(hydrogens) if hydrogens > 1 else "")
            pen.text(
                (x + 8, y - 10), text, "#b00020", font, "lb", stroke_width=2, stroke_fill="white"
            )
    return image
