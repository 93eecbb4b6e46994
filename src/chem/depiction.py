"""A plain picture of a molecule, for a person to look at."""

import base64
import io
from collections.abc import Sequence

from PIL import Image
from rdkit.Chem.Draw import rdMolDraw2D

from .guard import guarded
from .molecules import parse


def depictions(texts: Sequence[str]) -> list[Image.Image | None]:
    files = guarded(_depict, texts, seconds=2)
    return [Image.open(io.BytesIO(base64.b64decode(file))) if file else None for file in files]


def _depict(text: str) -> str:
    canvas = rdMolDraw2D.MolDraw2DCairo(420, 260)
    rdMolDraw2D.PrepareAndDrawMolecule(canvas, parse(text))
    canvas.FinishDrawing()
    return base64.b64encode(canvas.GetDrawingText()).decode()
