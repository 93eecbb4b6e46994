"""What an atom's label stands for: an element with its isotope and charge, or a whole group."""

import re
from functools import cache

from rdkit import Chem

# A group as SMILES from its point of attachment, then as it is written to the right and the left.
# One that links two parts has a `*` for the second.
GROUPS = {
    "Boc": ("C(=O)OC(C)(C)C", "Boc CO2tBu", "Boc"),
    "NHBoc": ("NC(=O)OC(C)(C)C", "NHBoc", "BocHN"),
    "NHCbz": ("NC(=O)OCc1ccccc1", "NHCbz", "CbzHN"),
    "Cbz": ("C(=O)OCc1ccccc1", "Cbz", "Cbz"),
    "Ts": ("S(=O)(=O)c1ccc(C)cc1", "Ts", "Ts"),
    "OTBS": ("O[Si](C)(C)C(C)(C)C", "OTBS", "TBSO"),
    "TMS": ("[Si](C)(C)C", "TMS", "TMS"),
    "OBn": ("OCc1ccccc1", "OBn", "BnO"),
    "Bn": ("Cc1ccccc1", "Bn CH2Ph", "Bn PhH2C"),
    "OPh": ("Oc1ccccc1", "OPh", "PhO"),
    "Ph": ("c1ccccc1", "Ph Ph C6H5", "Ph Ph C6H5"),
    "OMs": ("OS(C)(=O)=O", "OMs", "MsO"),
    "SO2Me": ("S(C)(=O)=O", "SO2Me SO2CH3 Ms", "MeO2S H3CO2S Ms"),
    "SO2NH2": ("S(N)(=O)=O", "SO2NH2", "H2NO2S"),
    "SO3H": ("S(O)(=O)=O", "SO3H", "HO3S"),
    "SO2": ("S(*)(=O)=O", "SO2", "O2S SO2"),
    "CO2Et": ("C(=O)OCC", "CO2Et COOEt", "EtO2C EtOOC"),
    "CO2Me": ("C(=O)OC", "CO2Me COOMe CO2CH3 COOCH3", "MeO2C MeOOC H3CO2C"),
    "CO2H": ("C(=O)O", "CO2H COOH", "HO2C HOOC"),
    "CONH2": ("C(N)=O", "CONH2", "H2NOC"),
    "NHAc": ("NC(C)=O", "NHAc", "AcHN"),
    "OAc": ("OC(C)=O", "OAc", "AcO"),
    "Ac": ("C(C)=O", "Ac COCH3", "Ac"),
    "CHO": ("C=O", "CHO", "OHC"),
    "CO": ("C(*)=O", "CO", "CO OC"),
    "OCF3": ("OC(F)(F)F", "OCF3", "F3CO"),
    "CF3": ("C(F)(F)F", "CF3", "F3C CF3"),
    "NO2": ("[N+](=O)[O-]", "NO2", "O2N"),
    "CN": ("C#N", "CN", "NC"),
    "NEt2": ("N(CC)CC", "NEt2 N(C2H5)2", "Et2N"),
    "NMe2": ("N(C)C", "NMe2 N(CH3)2", "Me2N (H3C)2N"),
    "NHMe": ("NC", "NHMe NHCH3", "MeHN H3CHN"),
    "C8H17": ("CCCCCCCC", "C8H17", "C8H17"),
    "C7H15": ("CCCCCCC", "C7H15", "C7H15"),
    "C6H13": ("CCCCCC", "C6H13", "C6H13"),
    "C5H11": ("CCCCC", "C5H11", "C5H11"),
    "Bu": ("CCCC", "Bu C4H9", "Bu C4H9"),
    "Pr": ("CCC", "Pr C3H7", "Pr C3H7"),
    "tBu": ("C(C)(C)C", "tBu t-Bu C(CH3)3", "tBu t-Bu (H3C)3C"),
    "iPr": ("C(C)C", "iPr i-Pr", "iPr i-Pr"),
    "OEt": ("OCC", "OEt OC2H5 OCH2CH3", "EtO C2H5O"),
    "OMe": ("OC", "OMe OCH3", "MeO H3CO CH3O"),
    "SMe": ("SC", "SMe SCH3", "MeS H3CS"),
    "CH2OH": ("CO", "CH2OH", "HOH2C"),
    "Et": ("CC", "Et C2H5 CH2CH3", "Et C2H5"),
    "Me": ("C", "Me", "Me"),
}


def label_of(atom: Chem.Atom) -> str:
    if atom.HasProp("group"):
        return str(atom.GetProp("group"))
    charge = atom.GetFormalCharge()
    return f"{atom.GetIsotope() or ''}{atom.GetSymbol()}{'+' * charge}{'-' * -charge}"


@cache
def fragment(label: str) -> Chem.Mol:
    """The atoms that a label stands for. Bonds to the label go to the first."""
    if label in GROUPS:
        group = Chem.RWMol(Chem.MolFromSmiles(f"*{GROUPS[label][0]}"))
        Chem.Kekulize(group, clearAromaticFlags=True)
        for atom in reversed(list(group.GetAtoms())):
            if not atom.GetAtomicNum():
                group.RemoveAtom(atom.GetIdx())
        return group
    atom = Chem.Atom(re.sub(r"[\d+-]", "", label))
    atom.SetIsotope(int(re.sub(r"\D", "", label) or 0))
    atom.SetFormalCharge(label.count("+") - label.count("-"))
    alone = Chem.RWMol()
    alone.AddAtom(atom)
    return alone


@cache
def valences(label: str) -> tuple[int, ...]:
    """How many bonds and hydrogens it may have in all. A metal has no rule, and gives nothing."""
    if label in GROUPS:
        return (1 + GROUPS[label][0].count("*"),)
    atom = fragment(label).GetAtomWithIdx(0)
    like = atom.GetAtomicNum() - atom.GetFormalCharge()  # N+ bonds as carbon does
    allowed = Chem.GetPeriodicTable().GetValenceList(like)
    return () if -1 in allowed else tuple(allowed)
