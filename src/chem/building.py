"""From a drawn graph to a molecule. Wedges give its centres, and places its double bonds."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from rdkit import Chem
from rdkit.Chem import rdDepictor

from .graph import Bond, Graph
from .guard import guarded
from .labels import GROUPS, fragment
from .molecules import inchi_of

DIRECTIONS = {Bond.WEDGE: Chem.BondDir.BEGINWEDGE, Bond.HASH: Chem.BondDir.BEGINDASH}


def graph_inchis(graphs: Sequence[Graph]) -> list[str | None]:
    """None for a graph that is no molecule."""
    return guarded(_inchi, [vars(graph) for graph in graphs])


def molfiles(graphs: Sequence[Graph]) -> list[str | None]:
    """With the atoms where they were drawn, unless an abbreviation has to be laid out."""
    return guarded(_molfile, [vars(graph) for graph in graphs])


def _inchi(fields: dict[str, Any]) -> str | None:
    molecule = build(Graph(**fields))
    molecule.RemoveAllConformers()  # or InChI would read a geometry that is not meant
    return inchi_of(molecule)


def _molfile(fields: dict[str, Any]) -> str:
    molecule = build(Graph(**fields))
    if molecule.GetNumAtoms() > len(fields["labels"]):  # a group's atoms have no places yet
        rdDepictor.Compute2DCoords(molecule)
    return str(Chem.MolToMolBlock(molecule))


def build(graph: Graph) -> Chem.Mol:
    """Unguarded, so for a worker process alone."""
    molecule, firsts, owners = Chem.RWMol(), [], []
    for number, (label, hydrogens) in enumerate(zip(graph.labels, graph.hydrogens, strict=True)):
        firsts.append(molecule.GetNumAtoms())
        molecule.InsertMol(fragment(label))
        if label not in GROUPS:
            molecule.GetAtomWithIdx(firsts[-1]).SetNoImplicit(True)
            molecule.GetAtomWithIdx(firsts[-1]).SetNumExplicitHs(hydrogens)
        owners += [number] * fragment(label).GetNumAtoms()
    for start, end, kind in graph.bonds:
        order = Chem.BondType.values[Bond(kind).order]
        bond = molecule.GetBondWithIdx(molecule.AddBond(firsts[start], firsts[end], order) - 1)
        bond.SetBondDir(DIRECTIONS.get(Bond(kind), Chem.BondDir.NONE))
        if kind == Bond.UNSET:
            bond.SetBondDir(Chem.BondDir.EITHERDOUBLE)
            bond.SetStereo(Chem.BondStereo.STEREOANY)

    conformer = Chem.Conformer(len(owners))
    conformer.Set3D(False)
    places = np.array(graph.places).reshape(-1, 2)[owners] * 1.5 / (graph.bond_length or 1)
    conformer.SetPositions(np.pad(places * [1, -1], ((0, 0), (0, 1))))
    molecule.AddConformer(conformer)
    Chem.SanitizeMol(molecule)
    Chem.AssignChiralTypesFromBondDirs(molecule)
    for bond in molecule.GetBonds():
        if bond.GetBondDir() in DIRECTIONS.values():
            bond.SetBondDir(Chem.BondDir.NONE)
    Chem.DetectBondStereochemistry(molecule)
    Chem.AssignStereochemistry(molecule, cleanIt=True, force=True)
    return molecule
