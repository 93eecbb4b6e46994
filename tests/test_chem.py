import io

import numpy as np
import pandas as pd
from helpers import prepared
from PIL import Image
from unruly import misbehave

from src.chem.drawing import draw
from src.chem.guard import guarded
from src.chem.molecules import inchis, smiles, valid
from src.demo import Demo, generate

ALANINE = "InChI=1S/C3H7NO2/c1-2(4)3(5)6/h2H,4H2,1H3,(H,5,6)/t2-/m0/s1"


def test_both_notations_both_ways_with_their_stereo():
    assert inchis(["N[C@@H](C)C(=O)O", *smiles([ALANINE]), ALANINE]) == [ALANINE] * 3
    assert smiles(["OCC", "C(O)C"]) == ["CCO", "CCO"]
    assert valid([ALANINE, "InChI=1S/C3/c1-9", "C1CC", ""]) == [True, False, False, False]


def test_a_crash_or_a_hang_costs_that_one_item():
    items = ["a", "crash", "b", "hang", "refuse", "chatter", "crash"]
    assert guarded(misbehave, items, seconds=0.5) == ["A", None, "B", None, None, "CHATTER", None]


def test_drawings_are_seeded_and_follow_the_bond_length():
    small, unreadable = draw([ALANINE, "InChI=nonsense"], (20, 20), seed=0)
    assert unreadable is None
    assert draw([ALANINE], (20, 20), 0) == [small] != draw([ALANINE], (20, 20), 1)
    images = [Image.open(io.BytesIO(png)) for png in (small, *draw([ALANINE], (40, 40), 0))]
    assert 1.9 < images[1].width / images[0].width < 2.1
    assert 0.005 < 1 - np.mean(images[0]) < 0.1


def test_no_label_is_among_the_molecules_to_draw(tmp_path):
    generate(Demo(kind="molecules", train=30, test=1), tmp_path)
    label = pd.read_csv(tmp_path / "train_labels.csv")["InChI"][0]
    extra = pd.DataFrame({"InChI": [label, f"{label}/t2-/m0/s1", ALANINE]})
    extra.to_csv(tmp_path / "more.csv", index=False)
    assert prepared(tmp_path, molecules="more.csv").molecules["label"].tolist() == [ALANINE]
