"""InChI and SMILES. Each function takes either notation, and gives None for what is neither."""

from collections.abc import Sequence

from rdkit import Chem, RDLogger

from .guard import guarded

RDLogger.DisableLog("rdApp.*")


def inchis(texts: Sequence[str]) -> list[str | None]:
    """The standard InChI, which is the canonical form."""
    return guarded(_inchi, texts)


def smiles(texts: Sequence[str]) -> list[str | None]:
    """RDKit's canonical SMILES."""
    return guarded(_smiles, texts)


def valid(texts: Sequence[str]) -> list[bool]:
    return [each is not None for each in smiles(texts)]


def parse(text: str) -> Chem.Mol:
    """Unguarded, so for a worker process alone."""
    molecule = Chem.MolFromInchi(text) if text.startswith("InChI=") else Chem.MolFromSmiles(text)
    if molecule is None or molecule.GetNumAtoms() == 0:
        raise ValueError(f"{text} is not a molecule")
    return molecule


def inchi_of(molecule: Chem.Mol) -> str | None:
    """Unguarded too."""
    return Chem.MolToInchi(molecule) or None


def _inchi(text: str) -> str | None:
    return inchi_of(parse(text))


def _smiles(text: str) -> str:
    return str(Chem.MolToSmiles(parse(text)))
