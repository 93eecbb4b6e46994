"""Drawing molecules, worn as a scanned page is."""

import base64
import io
from collections.abc import Sequence

import numpy as np
from PIL import Image
from rdkit import Chem
from rdkit.Chem import rdDepictor
from rdkit.Chem.Draw import rdMolDraw2D

from .guard import guarded
from .molecules import parse

IMIDIC_ACID = Chem.MolFromSmarts("[OX2H]-[CX3]=[NX2]")


def draw(texts: Sequence[str], bond: tuple[float, float], seed: int) -> list[bytes | None]:
    """A PNG of each molecule, with bonds between these lengths in pixels. None where it fails."""
    jobs = [(text, bond, (seed, row)) for row, text in enumerate(texts)]
    return [png and base64.b64decode(png) for png in guarded(_draw, jobs)]


def _draw(job: tuple[str, tuple[float, float], tuple[int, int]]) -> str:
    text, bond, seed = job
    random = np.random.default_rng(seed)
    grey = _render(_as_chemists_draw(parse(text), random), random.uniform(*bond), random)
    png = io.BytesIO()
    Image.fromarray(~_worn_ink(grey, random)).save(png, "PNG", compress_level=3)
    return base64.b64encode(png.getvalue()).decode()


def _as_chemists_draw(molecule: Chem.Mol, random: np.random.Generator) -> Chem.Mol:
    """InChI does not say where an amide's hydrogen is, and RDKit puts it in the rarer place."""
    if random.random() < 0.9:
        for _ in molecule.GetSubstructMatches(IMIDIC_ACID):
            if match := molecule.GetSubstructMatch(IMIDIC_ACID):
                oxygen, carbon, nitrogen = match
                molecule.GetBondBetweenAtoms(oxygen, carbon).SetBondType(Chem.BondType.DOUBLE)
                molecule.GetBondBetweenAtoms(carbon, nitrogen).SetBondType(Chem.BondType.SINGLE)
                for index in (oxygen, nitrogen):
                    atom = molecule.GetAtomWithIdx(index)
                    atom.SetNumExplicitHs(0)
                    atom.SetNoImplicit(False)
                    atom.UpdatePropertyCache()
        Chem.SanitizeMol(molecule)
    plain = Chem.ChiralType.CHI_UNSPECIFIED
    centres = [atom.GetIdx() for atom in molecule.GetAtoms() if atom.GetChiralTag() != plain]
    if centres and random.random() < 0.7:
        molecule = Chem.AddHs(molecule, onlyOnAtoms=centres)
    return molecule


def _render(molecule: Chem.Mol, bond: float, random: np.random.Generator) -> np.ndarray:
    rdDepictor.Compute2DCoords(molecule)
    rdDepictor.StraightenDepiction(molecule)
    places = molecule.GetConformer().GetPositions() * [*random.choice([-1, 1], 2), 1]
    molecule.GetConformer().SetPositions(places)  # wedges are worked out after this mirroring
    scale = bond / 1.5  # pixels to one of RDKit's units
    width, height = (np.ptp(places[:, :2], axis=0) * scale + 2.1 * bond).astype(int).tolist()
    canvas = rdMolDraw2D.MolDraw2DCairo(width, height)
    options = canvas.drawOptions()
    options.useBWAtomPalette()
    options.padding, options.fixedBondLength = 0, scale
    options.fixedFontSize = round(bond * random.uniform(0.36, 0.44))
    options.bondLineWidth = (bond / 27) ** 0.5 * random.uniform(0.75, 1.1)
    options.multipleBondOffset = random.uniform(0.13, 0.18)
    options.additionalAtomLabelPadding = random.uniform(0.05, 0.15)
    canvas.DrawMolecule(molecule)
    canvas.FinishDrawing()
    return np.asarray(Image.open(io.BytesIO(canvas.GetDrawingText())).getchannel(0))


def _worn_ink(grey: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Thin strokes partly vanish under a threshold, ink flakes off, and specks appear."""
    ink = grey < random.uniform(105, 155)
    ink[ink] = random.random(ink.sum()) > random.uniform(0, 0.15)
    ink.flat[random.integers(ink.size, size=random.poisson(ink.size / 20_000))] = True
    return np.asarray(ink)
