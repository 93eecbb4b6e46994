"""Which of a competition's molecules are drawn. None of them is a label that is scored on."""

from pathlib import Path

import numpy as np
import pandas as pd

from .chem.drawing import Drawing, draw
from .data.drawings import Drawings
from .workspace.errors import InputError, some


def make_drawings(settings: Drawings, train: Path, where: str) -> tuple[pd.DataFrame, bool]:
    """The drawings, and whether they are of labels, which leaves only the first fold unseen."""
    rows, listed = pd.read_parquet(train / "labels.parquet"), train / "molecules.parquet"
    of_labels = not listed.exists()
    if of_labels:
        held = rows["fold"] == rows["fold"].min()
        molecules, scored = rows[~held].set_index("id")["label"], rows["label"][held]
        source = f"the labels of {settings.competition}"
    else:
        molecules, scored = pd.read_parquet(listed).set_index("line")["label"], rows["label"]
        source = f"{settings.competition}'s `molecules`"
    barred = set(_without_stereo(scored))
    molecules = molecules[~_without_stereo(molecules).isin(barred)]
    if molecules.empty:
        raise InputError(f"{where}: all of {source} are scored on. List others in `molecules`.")
    molecules = molecules[molecules.str.len() <= settings.longest]
    if molecules.empty:
        raise InputError(f"{where}.longest leaves no molecule. Raise it.")

    order = np.random.default_rng(settings.seed).permutation(len(molecules))
    chosen = molecules.iloc[np.resize(order, settings.count)]
    s = settings
    drawn = draw(chosen.tolist(), s.bond, s.seed, s.printed, s.decorated)
    failed = chosen.index[[each is None for each in drawn]]
    if len(failed) == len(drawn):
        raise InputError(f"{where}: RDKit can read none of {source}. It needs InChIs or SMILES.")
    if len(failed):
        print(f"Rows {some(sorted(set(failed)))} of {source} cannot be drawn, and are left out.")
    table = pd.DataFrame(filter(None, drawn), columns=Drawing._fields)
    # Decorating a molecule can turn it into a label.
    return table[~_without_stereo(table["label"]).isin(barred)], of_labels


def _without_stereo(inchis: pd.Series) -> pd.Series:
    return inchis.str.replace(r"/[btms].*", "", regex=True)
