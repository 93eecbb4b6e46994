"""The choices that a chemist makes before drawing: tautomer, hydrogens and abbreviations."""

import re
from functools import cache

import numpy as np
from rdkit import Chem

from .labels import GROUPS, fragment

IMIDIC_ACID = Chem.MolFromSmarts("[OX2H]-[CX3]=[NX2]")
END = Chem.MolFromSmarts("[$([CH3D1]),F,Cl]-[#6]")
RARE = ["I", "Br", "S", "P", "B", "Si", "2H", "2H", "3H", "13C", "O-", "N+"]
ENDINGS = [label for label, (smiles, *_) in GROUPS.items() if "*" not in smiles]
SELDOM = {"Me": 0.25, "Et": 0.25, "CH2OH": 0.25, "SO2": 0.6, "CO": 0.06}  # are abbreviated


def with_amides(molecule: Chem.Mol) -> Chem.Mol:
    """InChI does not say where an amide's hydrogen is, and RDKit puts it in the rarer place."""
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
    return molecule


def with_stereo_hydrogens(molecule: Chem.Mol) -> Chem.Mol:
    centres = {index for index, _ in Chem.FindMolChiralCenters(molecule)}
    for bond in molecule.GetBonds():
        if bond.GetStereo() > Chem.BondStereo.STEREOANY:
            centres |= {bond.GetBeginAtomIdx(), bond.GetEndAtomIdx()}
    return Chem.AddHs(molecule, onlyOnAtoms=sorted(centres)) if centres else molecule


def decorated(molecule: Chem.Mol, labels: list[str], random: np.random.Generator) -> Chem.Mol:
    """With some methyls and halogens swapped for these, too rare to be learned otherwise."""
    ends = [match[0] for match in molecule.GetSubstructMatches(END)]
    edited = Chem.RWMol(molecule)
    for end in random.permutation(ends)[:3].tolist():
        first = edited.GetNumAtoms()
        edited.InsertMol(fragment(str(random.choice(labels))))
        edited.ReplaceAtom(end, edited.GetAtomWithIdx(first))
        for bond in edited.GetAtomWithIdx(first).GetBonds():
            edited.AddBond(end, bond.GetOtherAtomIdx(first), bond.GetBondType())
        edited.RemoveAtom(first)
    Chem.SanitizeMol(edited)
    Chem.AssignStereochemistry(edited, cleanIt=True, force=True)
    return edited.GetMol()


def abbreviated(molecule: Chem.Mol, chance: float, random: np.random.Generator) -> Chem.Mol:
    """Each group that is abbreviated shrinks to its first atom, which gets the text to draw."""
    edited, taken = Chem.RWMol(molecule), set[int]()
    edited.BeginBatchEdit()
    for label, (_, *sides) in GROUPS.items():
        if random.random() > chance * SELDOM.get(label, 1):
            continue
        for holder, first, *rest in molecule.GetSubstructMatches(_pattern(label)):
            holders = [holder, rest.pop(0)] if label not in ENDINGS else [holder]
            if taken.isdisjoint([*holders, first, *rest]):
                taken.update([first, *rest])
                atom = edited.GetAtomWithIdx(first)
                atom.SetProp("group", label)
                atom.SetIsAromatic(False)
                for key, spellings in zip(("_displayLabel", "_displayLabelW"), sides, strict=True):
                    atom.SetProp(key, _lowered(str(random.choice(spellings.split()))))
                for index in rest:
                    edited.RemoveAtom(index)
    edited.CommitBatchEdit()
    edited.UpdatePropertyCache(strict=False)
    Chem.GetSymmSSSR(edited)
    return edited.GetMol()


def with_salt(molecule: Chem.Mol) -> Chem.Mol:
    return Chem.MolFromSmiles(f"{Chem.MolToSmiles(molecule)}.Cl")


def lettered(molecule: Chem.Mol, random: np.random.Generator) -> Chem.Mol:
    """At times a chain's carbons are spelt out, and at times no atom shows its hydrogens."""
    spelt, bare = random.choice([0] * 8 + [0.3, 1]), random.random() < 0.2
    for atom in molecule.GetAtoms():
        symbol, count = atom.GetSymbol(), atom.GetTotalNumHs()
        if atom.HasProp("group") or atom.GetIsotope() or atom.GetFormalCharge():
            continue
        if symbol == "C" and not atom.IsInRing() and random.random() < spelt:
            hydrogens = _lowered(["", "H", "H2", "H3", "H4"][count])
            atom.SetProp("_displayLabel", f"C{hydrogens}")
            atom.SetProp("_displayLabelW", f"{hydrogens}C")
        elif symbol in ("N", "O") and bare:
            atom.SetProp("_displayLabel", symbol)
    return molecule


def _lowered(formula: str) -> str:
    return re.sub(r"\d+", r"<sub>\g<0></sub>", formula)


@cache
def _pattern(label: str) -> Chem.Mol:
    """It matches the group, with nothing more on it, and the atom that holds it."""
    group = Chem.MolFromSmiles(f"*{GROUPS[label][0]}")
    pattern = Chem.RWMol(group)
    for atom in group.GetAtoms():
        degree, hydrogens, charge = atom.GetDegree(), atom.GetTotalNumHs(), atom.GetFormalCharge()
        query = f"[0#{atom.GetAtomicNum()}D{degree}H{hydrogens}{charge:+}]"
        pattern.ReplaceAtom(
            atom.GetIdx(), Chem.AtomFromSmarts(query if atom.GetAtomicNum() else "[!D1]")
        )
    return pattern.GetMol()
