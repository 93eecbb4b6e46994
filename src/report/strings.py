"""Sequences."""

from collections.abc import Iterator

import Levenshtein
import numpy as np
from PIL.Image import Image

from ..data.thumbnails import thumbnail
from ..tasks.sequence import are_molecules
from .blocks import Block, Charts, Difference, Notes, Picture
from .charts import histogram
from .results import Results

SHOWN = 10


def caption(results: Results, row: int) -> str:
    return str(results.truth.labels[row][:40])


def targets(results: Results) -> Iterator[Block]:
    lengths = np.array([len(label) for label in results.truth.labels])
    yield Charts("Targets", [histogram("Length", lengths, "characters")])


def errors(results: Results) -> Iterator[Block]:
    labels, answers = results.labels, results.answers
    distances = np.array(list(map(Levenshtein.distance, labels, answers)))
    yield Charts(
        "Distances", [histogram(f"{(distances == 0).mean():.1%} exact", distances, "edits")]
    )
    worst = [row for row in np.argsort(-distances, kind="stable")[:SHOWN] if distances[row]]
    yield Notes("The worst rows", [] if worst else ["Every answer is right."])
    drawn: list[Image | None] = [None] * len(worst)
    if results.rows.images and are_molecules(labels):
        from ..chem.depiction import depictions  # RDKit is for molecules alone

        drawn = depictions(answers[worst].tolist())
    for row, drawing in zip(worst, drawn, strict=True):
        number, label, answer = results.scored[row], labels[row], answers[row]
        pictures = [results.picture(number, "given", side=420)] if results.rows.images else []
        pictures += [Picture(thumbnail(drawing, 420), "read")] if drawing else []
        steps = Levenshtein.opcodes(label, answer)
        inputs = "".join(f" \u2014 {cell}" for cell in results.rows.columns.iloc[number, :3])
        yield Difference(
            f"{results.ids[row]}: {distances[row]} edits{inputs}",
            [(label[start:end], step != "equal") for step, start, end, _, _ in steps],
            [(answer[start:end], step != "equal") for step, _, _, start, end in steps],
            pictures,
        )
