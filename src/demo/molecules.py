"""A small BMS Molecular Translation: drawings of generated molecules, and their InChIs."""

from pathlib import Path

import numpy as np
import pandas as pd

from ..chem.drawing import draw
from ..chem.molecules import inchis
from ..workspace.errors import InputError
from . import Demo

# A molecule is a SMILES of a head, one or two links and a tail.
HEADS = ["C", "O", "N", "F", "Cl", "Br", "N#C", "C=C", "C1CC1", "C1CCC1", "C1CCCC1", "c1ccccc1"]
LINKS = [
    "C",
    "CC",
    "CCC",
    "C(C)",
    "C(C)(C)",
    "C(=O)",
    "C(O)",
    "C(N)",
    "C(F)(F)",
    "COC",
    "CSC",
    "CNC",
]
TAILS = ["C", "O", "N", "F", "Cl", "Br", "C#N", "C(=O)O"]


def invent(random: np.random.Generator, tries: int) -> list[str]:
    """The InChIs of as many different molecules as the tries give."""
    parts = (HEADS, LINKS, ["", *LINKS], TAILS)
    texts = ["".join(random.choice(part) for part in parts) for _ in range(tries)]
    return list(dict.fromkeys(filter(None, inchis(texts))))


def generate(demo: Demo, folder: Path) -> None:
    random, count = np.random.default_rng(demo.seed), demo.train + demo.test
    molecules = invent(random, 6 * count)
    if len(molecules) <= count:
        raise InputError(f"params.yaml: {count} molecules are too many. Lower `train` or `test`.")
    molecules = random.permutation(molecules).tolist()
    ids = pd.Index([random.bytes(6).hex() for _ in range(count)], name="image_id")
    labels = pd.DataFrame({"InChI": molecules[:count]}, index=ids)

    labels.iloc[: demo.train].to_csv(folder / "train_labels.csv")
    test = labels.iloc[demo.train :]
    test.to_csv(folder / "solution.csv")
    test.assign(InChI="InChI=1S/H2O/h1H2").to_csv(folder / "sample_submission.csv")
    extra = pd.DataFrame({"InChI": molecules[count:]})
    extra.to_csv(folder / "extra_approved_InChIs.csv", index=False)
    for id, drawing in zip(ids, draw(molecules[:count], (25, 29), demo.seed), strict=True):
        path = folder.joinpath("test" if id in test.index else "train", *id[:3], f"{id}.png")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(drawing.png if drawing else b"")
