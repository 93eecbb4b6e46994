"""From a molecule to its drawn graph and back, and mending a graph that was misread."""

import io
import json

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageOps

from src.chem.building import graph_inchis, molfiles
from src.chem.drawing import draw
from src.chem.graph import Bond, Graph
from src.chem.labels import GROUPS
from src.chem.molecules import inchis
from src.models.reader.network import HYDROGENS, KINDS, STRIDE, peaks
from src.models.reader.page import MOST_PIXELS, Page
from src.models.reader.repair import NOTHING, Opinions, repair
from src.models.reader.vanished import filling_the_margin

MOLECULES = [
    "N[C@@H](C)C(=O)O",
    "N[C@H](C)C(=O)O",
    "C/C=C/C(=O)NC",
    "C/C=C\\C(=O)NC",
    "CC=CC(=O)NC",
    "C[C@H]1CC[C@@H](O)[C@H](Cl)C1",
    "[2H]C([2H])([2H])O[13CH2]C#N",
    "C[N+](C)(C)CC(=O)[O-]",
    "CC(C)(C)OC(=O)Nc1cc([N+](=O)[O-])c(OC)cc1C(F)(F)F",
    "CC(C)[Si]CN(C)C",
]


def graphs(drawings):
    return [Graph(**json.loads(each.graph)) for each in drawings]


@pytest.mark.parametrize("printed", [0, 1])
def test_a_drawings_graph_is_its_molecule_and_lies_on_its_ink(printed):
    labels = inchis(MOLECULES) * 3
    drawings = draw(labels, (30, 40), 0, printed)
    assert graph_inchis(graphs(drawings)) == labels
    inked = []
    for drawing, graph in zip(drawings, graphs(drawings), strict=True):
        ink = np.argwhere(np.asarray(Image.open(io.BytesIO(drawing.png)).convert("L")) < 160)
        for label, place in zip(graph.labels, graph.places, strict=True):
            if label == "C":
                inked.append(np.hypot(*(ink + 0.5 - place[::-1]).T).min() < 2)
    assert np.mean(inked) > 0.8  # but for worn strokes, and carbons that are written out


def test_decorated_drawings_have_their_new_labels_and_show_the_abbreviations():
    drawings = draw(inchis(["Cc1cc(C)cc(Cl)c1CCF"]) * 150, (30, 30), 0, printed=1, decorated=1)
    assert graph_inchis(graphs(drawings)) == [each.label for each in drawings]
    shown = {label for graph in graphs(drawings) for label in graph.labels}
    assert len(shown & set(GROUPS)) > 0.8 * len(GROUPS)


def test_a_molfile_keeps_the_stereo():
    from rdkit import Chem

    labels = inchis(MOLECULES[:4])
    files = molfiles(graphs(draw(labels, (30, 30), 0)))
    assert [Chem.MolToInchi(Chem.MolFromMolBlock(file)) for file in files] == labels


def repaired(labels, bonds):
    """Opinions are given as chances, and all that is not named has next to none."""
    names = [NOTHING, "C", "O", "F"]

    def costs(opinions, choices):
        return -np.log([[opinion.get(choice, 1e-9) for choice in choices] for opinion in opinions])

    places = np.array([[26.0 * atom, 9.0 * (atom % 2)] for atom in range(len(labels))])
    counts = np.zeros((len(labels), HYDROGENS))
    kinds = costs(bonds.values(), range(KINDS))
    opinions = Opinions(names, places, costs(labels, names), counts, np.array([*bonds]), kinds)
    return graph_inchis([repair(opinions)[0][0]])


C, SINGLE = {"C": 1}, {Bond.SINGLE: 1}


@pytest.mark.parametrize(
    ("labels", "bonds", "wanted"),
    [
        ([C, {"F": 0.9, "O": 0.1}, C], {(0, 1): SINGLE, (1, 2): SINGLE}, "COC"),
        ([C, {"O": 1}, C], {(0, 1): SINGLE, (1, 2): {Bond.DOUBLE: 0.9, Bond.SINGLE: 0.1}}, "COC"),
        ([C, C, {"O": 1}], {(0, 1): SINGLE, (1, 2): {Bond.NONE: 0.99, Bond.SINGLE: 0.01}}, "CCO"),
        ([C, C, {"O": 0.7, NOTHING: 0.3}], {(0, 1): SINGLE, (1, 2): {Bond.NONE: 1}}, "CC"),
        ([C, C, {"O": 1}], {(0, 1): SINGLE}, "CC.O"),
    ],
    ids=["label", "order", "vanished bond", "false atom", "far apart"],
)
def test_repair_takes_the_likeliest_sound_graph(labels, bonds, wanted):
    assert repaired(labels, bonds) == inchis([wanted])


@pytest.mark.parametrize(
    ("shown", "end", "thin", "wanted"),
    [
        (0, [22.5, 13], True, "COC"),
        (1, [22.5, 13], True, "CO"),
        (0, [22.5, 13], False, "CO"),
        (0, [18.4, 18.4], True, "CO"),
    ],
    ids=["bare", "with its hydrogen", "thick lines", "no upright place"],
)
def test_a_bare_letter_tells_of_a_vanished_methyl(shown, end, thin, wanted):
    labels, hydrogens, kinds = (
        20 * (1 - np.eye(count)[chosen])
        for count, chosen in ((3, [1, 2]), (HYDROGENS, [3, shown]), (KINDS, [Bond.SINGLE]))
    )
    names, places, pairs = [NOTHING, "C", "O"], np.array([[0, 0], end]), np.array([[0, 1]])
    opinions = Opinions(names, places, labels, hydrogens, pairs, kinds, thin)
    assert graph_inchis([repair(opinions)[0][0]]) == inchis([wanted])


@pytest.mark.parametrize(("height", "wanted"), [(89, ["CCCCC"]), (64, []), (140, [])])
def test_one_wide_margin_tells_of_a_vanished_methyl(height, wanted):
    places = [[26, 26], [48, 38], [70, 26], [92, 38]]
    image = Image.new("L", (118, height), 255)
    ImageDraw.Draw(image).line([tuple(place) for place in places], 0)
    graph = Graph(["C"] * 4, [3, 2, 2, 3], places, [[n, n + 1, Bond.SINGLE] for n in range(3)])
    assert graph_inchis(filling_the_margin(graph, Page.of(image)))[-1:] == inchis(wanted)


@given(st.floats(8, 50), st.floats(8, 50))
def test_a_peak_is_placed_between_the_cells(x, y):
    cells = (torch.arange(16) + 0.5) * STRIDE
    heat = 0.9 * torch.exp(-((cells - x) ** 2 + (cells[:, None] - y) ** 2) / 18)
    assert peaks(heat[None].logit(1e-9), 9)[1][0].tolist() == pytest.approx([x, y], abs=0.05)


@given(st.floats(0.4, 2), st.integers(0, 3), st.sampled_from([255, 180, 0]))
def test_a_point_of_a_shown_page_is_traced_back(scale, turn, paper):
    image = Image.new("L", (200, 120), paper)
    image.paste(255 if paper == 0 else 20, (130, 30, 150, 44))
    page = Page.of(image)
    shown = page.shown(scale, turn)
    middle = np.average(np.argwhere(shown > 0)[:, ::-1] + 0.5, axis=0, weights=shown[shown > 0])
    assert page.original(middle[None], shown, scale, turn)[0] == pytest.approx([140, 37], abs=1)


def test_a_blank_page_is_none_and_a_huge_one_is_scaled_down():
    assert Page.of(Image.new("L", (50, 50), 200)) is None
    page = Page.of(ImageOps.expand(Image.new("L", (4000, 3000), 255), 4, 0))
    assert page.shown(page.limited(1), 0).size < 1.1 * MOST_PIXELS
