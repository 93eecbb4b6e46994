import io

import numpy as np
import pandas as pd
from helpers import prepared
from PIL import Image
from unruly import misbehave

from src.chem.drawing import draw
from src.chem.guard import guarded
from src.chem.molecules import inchis, smiles, valid
from src.data.drawings import Drawings, load_drawings, save_drawings
from src.data.rows import load_rows
from src.demo import Demo, generate
from src.draw import make_drawings
from src.models import settings_class
from src.validation.material import Material
from src.validation.truth import Truth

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
    images = [Image.open(io.BytesIO(d.png)) for d in (small, *draw([ALANINE], (40, 40), 0))]
    assert 1.85 < images[1].width / images[0].width < 2.15
    assert 0.005 < 1 - np.mean(images[0]) < 0.1


def test_no_label_is_among_the_molecules_to_draw(tmp_path):
    generate(Demo(kind="molecules", train=30, test=1), tmp_path)
    label = pd.read_csv(tmp_path / "train_labels.csv")["InChI"][0]
    extra = pd.DataFrame({"InChI": [label, f"{label}/t2-/m0/s1", ALANINE]})
    extra.to_csv(tmp_path / "more.csv", index=False)
    prepared(tmp_path, molecules="more.csv").save(tmp_path / "a", tmp_path / "b")
    table, of_labels = make_drawings(Drawings(competition="c", count=6), tmp_path / "a", "")
    assert table["label"].tolist() == [ALANINE] * 6 and not of_labels


def test_with_no_extra_molecules_only_rows_that_were_not_drawn_are_scored(tmp_path):
    generate(Demo(kind="molecules", train=30, test=1), tmp_path)
    prepared(tmp_path).save(tmp_path / "a", tmp_path / "b")
    drawings, truth = Drawings(competition="c", count=30), Truth.load(tmp_path / "a")
    save_drawings(tmp_path, drawings, *make_drawings(drawings, tmp_path / "a", ""))
    rows = load_rows(tmp_path / "a", tmp_path)
    for kind in ("reader", "captioner"):
        settings = settings_class(kind)(competition="c", kind=kind, reads="drawings/d")
        (split,) = Material(settings, rows, truth, load_drawings(tmp_path)).splits()
        assert len(split.valid) == 6 and len(set(split.labels)) == 24
        assert set(split.labels).isdisjoint(truth.labels[split.valid])
