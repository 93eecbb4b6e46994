"""Two toolkits' drawings of a molecule, each as grey pixels and the graph that they show."""

import atexit
import io
import os
import shutil
import tempfile
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape

import numpy as np
from indigo import Indigo
from indigo.renderer import IndigoRenderer
from PIL import Image, ImageDraw
from rdkit import Chem, RDConfig
from rdkit.Chem import rdDepictor
from rdkit.Chem.Draw import rdMolDraw2D

from .building import DIRECTIONS
from .graph import Bond, Graph
from .labels import label_of

MATPLOTLIB_FONTS = Path(
    str(distribution("matplotlib").locate_file("matplotlib/mpl-data/fonts/ttf"))
)
DEJAVU = MATPLOTLIB_FONTS / "DejaVuSans.ttf"
TIMES = MATPLOTLIB_FONTS / "STIXGeneral.ttf"
HELVETICA = Path(rdMolDraw2D.__file__).with_name("FreeSans.ttf")
OTHER_FONTS = [
    DEJAVU,
    MATPLOTLIB_FONTS / "STIXGeneralBol.ttf",
    Path(RDConfig.RDDataDir, "Fonts/Telex-Regular.ttf"),
]
Drawn = tuple[np.ndarray, Graph]


def by_indigo(molecule: Chem.Mol, bond: float, random: np.random.Generator) -> Drawn:
    """Thin lines and small letters, as in the BMS competition."""
    indigo, renderer, file = _indigo()
    drawn = indigo.loadMolecule(Chem.MolToSmiles(molecule, kekuleSmiles=True))
    drawn.layout()
    laid_out = Chem.MolFromMolBlock(drawn.molfile(), sanitize=False, removeHs=False)
    laid_out.UpdatePropertyCache(strict=False)
    Chem.ReapplyMolBlockWedging(laid_out)
    order = list(molecule.GetPropsAsDict(True, True)["_smilesAtomOutputOrder"])
    for unset in _unset(molecule):  # drawn like any other: only the lack of hydrogens tells
        ends = map(order.index, (unset.GetBeginAtomIdx(), unset.GetEndAtomIdx()))
        laid_out.GetBondBetweenAtoms(*ends).SetStereo(Chem.BondStereo.STEREOANY)
    places = laid_out.GetConformer().GetPositions()[:, :2]
    unit = _graph(laid_out, places).bond_length or 1.0

    # Indigo does not tell where it puts an atom, so two more are drawn, to be found and cut off.
    corners = np.array([places.min(axis=0) - 1.5 * unit, places.max(axis=0) + 1.5 * unit])
    for x, y in corners.tolist():
        drawn.addAtom("X").setXYZ(x, y, 0)
    indigo.setOption("render-bond-length", float(bond))
    indigo.setOption("render-relative-thickness", random.uniform(0.9, 1.15))
    renderer.renderToFile(drawn, str(file))  # its buffers are copied byte by byte, in Python
    grey = _grey(file.read_bytes())
    cut = round(0.7 * bond)
    low = _centre(grey[-cut:, :cut]) + np.array([0, len(grey) - cut])
    high = _centre(grey[:cut, -cut:]) + np.array([grey.shape[1] - cut, 0])
    pixels = low + (places - corners[0]) / (corners[1] - corners[0]) * (high - low)
    return grey[cut:-cut, cut:-cut], _graph(laid_out, pixels - cut)


def by_rdkit(molecule: Chem.Mol, bond: float, random: np.random.Generator) -> Drawn:
    """In any of the fonts, line widths and label styles of patents and papers."""
    rdDepictor.Compute2DCoords(molecule)
    rdDepictor.StraightenDepiction(molecule)
    angle = np.radians(random.choice([0, 0, 0, 30, 60, 90, random.uniform(0, 90)]))
    turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    conformer = molecule.GetConformer()
    places = conformer.GetPositions()[:, :2] @ turn * random.choice([-1, 1], 2)
    places += random.normal(0, random.choice([0, 0, 0.06]), places.shape)
    for atom in molecule.GetAtoms():  # a long label is often given a longer bond
        if atom.GetDegree() == 1 and atom.GetAtomicNum() != 6:
            away = places[atom.GetIdx()] - places[atom.GetNeighbors()[0].GetIdx()]
            places[atom.GetIdx()] += away * random.uniform(-0.1, 0.2)
    conformer.SetPositions(np.pad(places, ((0, 0), (0, 1))))
    circled = _benzenes(molecule) if random.random() < 0.07 else []
    Chem.Kekulize(molecule, clearAromaticFlags=True)
    Chem.WedgeMolBonds(molecule, conformer)
    for line in molecule.GetBonds():
        forked = line.GetBeginAtom().GetDegree() == 3 and not line.IsInRing()
        if forked and line.GetBondType() == Chem.BondType.SINGLE and random.random() < 0.015:
            line.SetBondDir(Chem.BondDir.UNKNOWN)  # wavy, which says no more than a plain line
    for unset in _unset(molecule):
        if unset.GetBeginAtom().GetSymbol() == unset.GetEndAtom().GetSymbol() == "C":
            unset.SetStereo(Chem.BondStereo.STEREOANY)  # which is drawn crossed

    scale = bond / 1.5  # pixels to one of RDKit's units
    canvas = rdMolDraw2D.MolDraw2DCairo(
        *(np.ptp(places, axis=0) * scale + 4.5 * bond).astype(int).tolist()
    )
    options = canvas.drawOptions()
    options.useBWAtomPalette()
    options.prepareMolsBeforeDrawing, options.flagCloseContactsDist = False, -1
    options.padding, options.fixedBondLength = 0, scale
    options.fontFile = str(random.choice([*map(str, [TIMES] * 4 + [HELVETICA] * 3 + OTHER_FONTS)]))
    options.fixedFontSize = round(bond * random.uniform(0.42, 0.78))
    options.bondLineWidth = bond * random.uniform(0.025, 0.08)
    options.multipleBondOffset = random.uniform(0.14, 0.24)
    options.additionalAtomLabelPadding = random.uniform(0, 0.12)
    options.explicitMethyl = bool(random.random() < 0.3)
    options.atomLabelDeuteriumTritium = True
    shown = Chem.Mol(molecule)
    for ring in circled:
        for ends in zip(ring, ring[1:] + ring[:1], strict=True):
            shown.GetBondBetweenAtoms(*ends).SetBondType(Chem.BondType.SINGLE)
    canvas.DrawMolecule(shown)
    canvas.FinishDrawing()
    pixels = np.array([list(canvas.GetDrawCoords(index)) for index in range(len(places))])
    image = Image.fromarray(_grey(canvas.GetDrawingText())).copy()
    radius, stroke = bond * random.uniform(0.52, 0.68), max(round(options.bondLineWidth), 1)
    for ring in circled:
        ImageDraw.Draw(image).circle(
            pixels[list(ring)].mean(axis=0).tolist(), radius, None, 0, stroke
        )
    return np.asarray(image), _graph(molecule, pixels)


def _benzenes(molecule: Chem.Mol) -> list[tuple[int, ...]]:
    """Each one's atoms, in order round the ring."""
    return list(molecule.GetSubstructMatches(Chem.MolFromSmarts("c1ccccc1")))


def _unset(molecule: Chem.Mol) -> list[Chem.Bond]:
    """The double bonds that could have a geometry, but whose geometry is not stated."""
    return [
        molecule.GetBondWithIdx(each.centeredOn)
        for each in Chem.FindPotentialStereo(Chem.Mol(molecule))
        if each.type == Chem.StereoType.Bond_Double and each.specified.name != "Specified"
    ]


def _graph(molecule: Chem.Mol, places: np.ndarray) -> Graph:
    kinds = {direction: kind for kind, direction in DIRECTIONS.items()}
    bonds = []
    for bond in molecule.GetBonds():
        kind = kinds.get(bond.GetBondDir(), Bond(int(bond.GetBondTypeAsDouble())))
        if kind == Bond.DOUBLE and bond.GetStereo() == Chem.BondStereo.STEREOANY:
            kind = Bond.UNSET
        bonds.append([bond.GetBeginAtomIdx(), bond.GetEndAtomIdx(), int(kind)])
    atoms = list(molecule.GetAtoms())
    hydrogens = [0 if atom.HasProp("group") else atom.GetTotalNumHs() for atom in atoms]
    return Graph([label_of(atom) for atom in atoms], hydrogens, places.round(2).tolist(), bonds)


def _grey(png: bytes) -> np.ndarray:
    return np.asarray(Image.open(io.BytesIO(png)).getchannel(0))


def _centre(grey: np.ndarray) -> np.ndarray:
    """The x and y of the middle of the ink."""
    ink = 255.0 - grey
    if not ink.any():
        raise ValueError("a label reaches past the anchors")
    return (np.indices(ink.shape)[::-1] * ink).sum(axis=(1, 2)) / ink.sum() + 0.5


@cache
def _indigo() -> tuple[Any, Any, Path]:
    indigo = Indigo()
    renderer = IndigoRenderer(indigo)
    for option, value in {
        "ignore-stereochemistry-errors": True,
        "molfile-saving-mode": "2000",
        "render-output-format": "png",
        "render-background-color": "1, 1, 1",
        "render-label-mode": "hetero",
        "render-stereo-style": "none",
        "render-valences-visible": False,
    }.items():
        indigo.setOption(option, value)
    # On Linux, Indigo takes whichever font the system offers. Offer it the same one everywhere.
    folder = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, folder)
    shutil.copy(DEJAVU, folder)
    os.environ["FONTCONFIG_FILE"] = os.path.join(folder, "fonts.conf")
    Path(folder, "fonts.conf").write_text(
        '<fontconfig><dir prefix="relative">.</dir>'
        f"<cachedir>{escape(folder)}</cachedir></fontconfig>",
        encoding="utf-8",
    )
    return indigo, renderer, Path(folder, "drawing.png")
