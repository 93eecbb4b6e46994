"""The sequence task: its vocabulary, its loss, its blend and its files."""

import numpy as np
import pandas as pd
import pytest
import torch
from helpers import prepared, read_text_table
from hypothesis import given
from hypothesis import strategies as st

from src.data.submission import Form
from src.metrics import bleu, token_accuracy
from src.tasks import Scoring
from src.tasks.candidates import ConsensusBlend, prediction
from src.tasks.sequence import Sequence
from src.tasks.vocabulary import END, PAD, START, UNKNOWN, Vocabulary
from src.training.course import Course
from src.training.settings import Training
from src.validation.blending import validate
from src.validation.truth import Truth
from src.workspace.errors import InputError
from src.workspace.files import write_csv

TASK = Sequence(Scoring.named("levenshtein"), ["output"])


@given(st.lists(st.text(), min_size=1), st.sampled_from(["auto", "characters", "words"]))
def test_a_stored_vocabulary_gives_its_texts_back(texts, unit):
    vocabulary = Vocabulary.restore(Vocabulary.learn(texts, unit).stored())
    assert [vocabulary.decode(code) for code in vocabulary.encode(texts)] == texts


def test_an_unseen_token_is_unknown():
    codes = Vocabulary.learn(["10 11", "11"]).encode(["11 12", "10"])
    assert codes.tolist() == [[START, 5, UNKNOWN, END], [START, 4, END, PAD]]


def test_padding_counts_in_no_loss():
    logits, codes = torch.randn(1, 5, 6), torch.tensor([[4, 5, END, PAD, PAD]])
    assert TASK.loss(logits, codes, 0.1) == pytest.approx(
        TASK.loss(logits[:, :3], codes[:, :3], 0.1)
    )


def test_batches_hold_every_row_once_among_rows_of_its_length():
    lengths = np.random.default_rng(0).integers(1, 100, 1024)
    batches = Course(None, [], None, None, lengths, None, Training(), None, 0).plan(0)
    assert sorted(np.concatenate(batches)) == list(range(1024))
    assert np.mean([np.ptp(lengths[batch]) for batch in batches]) < 20


def test_token_accuracy_and_bleu():
    assert token_accuracy(["abcd", "x"], ["abx", "xy"]) == 3 / 6
    assert bleu(["abcde"], ["abcde"]) == 1
    assert bleu(["abcdef"], ["abcdx"]) == pytest.approx(np.exp(-1 / 5) * (1 / 5) ** 0.25)


def decided(pairs, **options):
    return ConsensusBlend([1], **options).decide(np.array([[prediction(pairs)]], dtype=object))[0]


def test_the_answer_has_the_least_expected_distance():
    assert decided([("zzzz", 0.3), ("abcd", 0.25), ("abcx", 0.25), ("abyd", 0.2)]) == "abcd"
    assert decided([("xbcd", 1), ("axcd", 1), ("abxd", 1), ("abcx", 1)]) == "abcd"


def test_a_valid_molecule_is_preferred():
    valid, broken = "InChI=1S/C2H6O/c1-2-3/h3H,2H2,1H3", "InChI=1S/C2H6O/c1-2-9/h3H,2H2,1H3"
    assert decided([(broken, 0.6), (valid, 0.4)]) == broken
    assert decided([(broken, 0.6), (valid, 0.4)], invalid_cost=2) == valid


def test_confident_fools_do_not_drag_the_ensemble_below_its_best_member():
    random, rows = np.random.default_rng(0), np.arange(100)
    labels = np.array(["".join(random.choice(list("abc"), 8)) for _ in rows], dtype=object)
    truth = Truth(TASK, rows.astype(str), labels, rows % 5, rows)
    good = pd.DataFrame([prediction([(t, 0.6), (t[1:], 0.4)]) for t in labels], truth.ids)
    fool = pd.DataFrame([prediction([("zzzz", 1)])] * 100, truth.ids)
    assert validate(truth, [fool, good, fool]).metrics["score"] == 0
    assert validate(truth, [fool, good, fool], "mean").metrics["score"] > 4


def test_a_row_without_candidates_gets_a_typical_label():
    coding = TASK.coding(np.array(["aab", "aaa", "baa"], dtype=object), "auto")
    predictions = TASK.decode([[(None, 0.5), ("", 0.5)]], coding)
    answers = TASK.blend_class([1]).decide(predictions)
    assert answers.tolist() == ["aaa"] and TASK.extras(predictions, answers)["confidence"][0] < 0.01


def test_commas_quotes_and_line_breaks_survive_the_files(tmp_path):
    texts = [f'a,"b"\nc{row}' for row in range(30)]
    pd.DataFrame({"input": texts[::-1], "output": texts}).to_csv(
        tmp_path / "train.csv", index=False
    )
    result = prepared(tmp_path)
    assert sorted(result.truth.labels) == sorted(texts) and list(result.train.columns) == ["input"]
    cells = TASK.cells(["output"], None, result.truth.labels)
    write_csv(tmp_path / "out", Form(["id", "output"], "id", True).fill(result.truth.ids, cells))
    assert read_text_table(tmp_path / "out")["output"].tolist() == result.truth.labels.tolist()


@pytest.mark.parametrize("column", ["input", "output"])
def test_a_string_past_the_limit_is_refused_with_its_id(tmp_path, column):
    table = pd.DataFrame(
        {name: [f"{name}{row}" for row in range(30)] for name in ("id", "input", "output")}
    )
    table.loc[7, column] = "x" * 1001
    table.to_csv(tmp_path / "train.csv", index=False)
    with pytest.raises(InputError, match=rf"\(id7\), column '{column}'.*longer than 1000"):
        prepared(tmp_path)
