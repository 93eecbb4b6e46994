"""Which of a competition's molecules are drawn. None of them is a label that is scored on."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from .chem.drawing import Drawing, draw
from .data.drawings import Drawings
from .workspace.checkpoints import NOWHERE, Arrays, Checkpoint
from .workspace.errors import InputError, some
from .workspace.threads import WORKERS

PART = 1000  # drawings for each core, between saves


def make_drawings(
    settings: Drawings, train: Path, where: str, checkpoint: Checkpoint = NOWHERE
) -> tuple[pd.DataFrame, bool]:
    """The drawings, and whether they are of labels, which leaves only the first fold unseen."""
    rows, listed = pd.read_parquet(train / "labels.parquet"), train / "molecules.parquet"
    of_labels = not listed.exists()
    if of_labels:
        held = rows["fold"] == 0
        molecules, scored = rows[~held].set_index("id")["label"], rows["label"][held]
        source = f"the labels of {settings.competition}"
    else:
        molecules, scored = pd.read_parquet(listed).set_index("line")["label"], rows["label"]
        source = f"{settings.competition}'s `molecules`"
    barred = _without_stereo(scored)
    molecules = molecules[~_without_stereo(molecules).isin(barred)]
    if molecules.empty:
        raise InputError(f"{where}: all of {source} are scored on. List others in `molecules`.")
    molecules = molecules[molecules.str.len() <= settings.longest]
    if molecules.empty:
        raise InputError(f"{where}.longest leaves no molecule. Raise it.")

    order = np.random.default_rng(settings.seed).permutation(len(molecules))
    chosen = molecules.iloc[np.resize(order, settings.count)]
    texts, s = chosen.tolist(), settings

    def drawn(parts: list[np.ndarray]) -> Iterator[Arrays]:
        for rows in parts:
            found = draw(
                [texts[n] for n in rows], s.bond, s.seed, s.printed, s.decorated, int(rows[0])
            )
            cells = [(d.label, d.png.hex(), d.graph) if d else (None,) * 3 for d in found]
            yield {"cells": np.array(cells, dtype=object)}

    tables = []
    for part in checkpoint.in_parts(len(texts), PART * WORKERS, drawn, "Drawing"):
        table = pd.DataFrame(part["cells"], columns=Drawing._fields, dtype="str")
        tables.append(table.assign(png=table["png"].map(bytes.fromhex, "ignore").astype(object)))
    table = pd.concat(tables, ignore_index=True)
    failed = chosen.index[table["graph"].isna()]
    if len(failed) == len(table):
        raise InputError(f"{where}: RDKit can read none of {source}. It needs InChIs or SMILES.")
    if len(failed):
        print(f"Rows {some(sorted(set(failed)))} of {source} cannot be drawn, and are left out.")
    table = table.dropna()
    # Decorating a molecule can turn it into a label.
    table = table[~_without_stereo(table["label"]).isin(barred)]
    return pd.DataFrame(table.to_numpy(), columns=Drawing._fields), of_labels  # as if in one part


def _without_stereo(inchis: pd.Series) -> pd.Series:
    return inchis.str.replace(r"/[btms].*", "", regex=True)
