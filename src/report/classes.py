"""Classification, with one label a row or several."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from ..tasks.classification import display_name
from .blocks import Block, Charts, Gallery, Listing, Matrix
from .charts import against
from .results import Results, spread

MATRIX = 15  # classes; more are read better as a list of pairs
LINES = 20


def caption(results: Results, row: int) -> str:
    return _named(results, results.truth.labels[row])


def targets(results: Results) -> Iterator[Block]:
    """Every class, as text."""
    names, (true, said) = results.task.outputs, _flags(results)
    columns = results.task.outputs, _counts(results.truth.labels, len(names)).tolist()
    with np.errstate(invalid="ignore"):
        found = (100 * (true & said).sum(axis=0) / true.sum(axis=0)).tolist()
    longest = 1_500_000 // len(names)  # keeps the page small, whatever the classes' number
    rows = [
        [name[:longest], share, count] for name, count, share in zip(*columns, found, strict=True)
    ]
    header = ["Class", "% found", "Rows"]
    yield Listing(
        f"All {len(names)} classes", header, rows, bars=len(names) < 2000, folded=len(names) > LINES
    )


def errors(results: Results) -> Iterator[Block]:
    labels, chances, (true, said) = results.labels, results.predictions, _flags(results)
    given = said if labels.ndim == 2 else said.argmax(axis=1)
    if labels.ndim == 1:
        yield _confusions(results, given)
        yield _calibration(chances.max(axis=1), chances.argmax(axis=1) == labels)
        belief = chances[true]
    else:
        yield _calibration(chances.ravel(), labels.ravel())
        belief = np.where(labels, chances, 1 - chances).min(axis=1)

    right = (true == said).all(axis=1)
    doubted = [row for row in np.argsort(belief, kind="stable")[:12] if not right[row]]

    def verdict(row: int) -> str:
        said = "" if right[row] else f", taken for {_named(results, given[row])}"
        return _named(results, labels[row]) + said

    if results.rows.images:
        shown = spread(np.flatnonzero(right), 12) + spread(np.flatnonzero(~right), 12)
        marks = np.where(right, "right", "wrong")
        pictures = [results.picture(results.scored[row], verdict(row), marks[row]) for row in shown]
        yield Gallery("Right and wrong", pictures)
    rows = [
        [results.ids[n], _named(results, labels[n]), _named(results, given[n]), 100 * belief[n]]
        for n in doubted
    ]
    if rows:
        header = ["Id", "Label", "Predicted", "% for the label"]
        yield Listing("Labels likeliest to be mistaken", header, rows)
    if rows and results.rows.images:
        yield Gallery("", [results.picture(results.scored[n], results.ids[n]) for n in doubted])


def _flags(results: Results) -> tuple[np.ndarray, np.ndarray]:
    """[rows, classes]: what is true, and what was answered."""
    labels, answers, decided = (
        results.labels,
        results.answers,
        results.task.scoring.answers == "labels",
    )
    if labels.ndim == 2:
        return labels, answers if decided else results.predictions > 0.5
    classes = np.arange(len(results.task.outputs))
    given = answers if decided else results.predictions.argmax(axis=1)
    return labels[:, None] == classes, given[:, None] == classes


def _counts(labels: np.ndarray, classes: int) -> np.ndarray:
    return labels.sum(axis=0) if labels.ndim == 2 else np.bincount(labels, minlength=classes)


def _named(results: Results, label: np.ndarray) -> str:
    numbers = np.flatnonzero(label) if label.ndim else [int(label)]
    return " + ".join(display_name(results.task.outputs[n])[:60] for n in numbers[:5]) or "none"


def _confusions(results: Results, given: np.ndarray) -> Block:
    names = results.task.outputs
    pairs = Counter(zip(results.labels.tolist(), given.tolist(), strict=True))
    if len(names) <= MATRIX:
        numbers = range(len(names))
        counts = [[pairs[true, said] for said in numbers] for true in numbers]
        return Matrix("Confusions", [display_name(name)[:60] for name in names], counts)
    wrong = [(pair, count) for pair, count in pairs.most_common() if pair[0] != pair[1]]
    rows = [[*(display_name(names[n])[:60] for n in pair), count] for pair, count in wrong[:LINES]]
    note = f"The commonest of {len(wrong):,} pairs."
    return Listing("Confusions", ["True", "Predicted", "Rows"], rows, note, bars=True)


def _calibration(chances: np.ndarray, happened: np.ndarray) -> Charts:
    bins = (10 * chances).astype(int).clip(0, 9)
    counts = np.bincount(bins)
    claimed, met = (np.bincount(bins, each) / counts.clip(1) for each in (chances, happened))
    enough = counts >= min(5, int(counts.max()))
    chart = against("", claimed[enough], met[enough], ("probability given", "share that was true"))
    return Charts("Calibration", [chart], "On the line, a probability means what it says.")
