"""Regression."""

from collections.abc import Iterator

import numpy as np

from .blocks import Block, Charts, Listing, shown
from .charts import against, histogram
from .results import Results

TARGETS = 24  # that get a chart


def caption(results: Results, row: int) -> str:
    return "; ".join(shown(value) for value in results.truth.labels[row][:2])


def targets(results: Results) -> Iterator[Block]:
    labels = results.truth.labels[results.truth.plausible()]
    names = results.task.outputs[:TARGETS]
    yield Charts(
        "Targets", [histogram(name, labels[:, i], "value") for i, name in enumerate(names)]
    )


def errors(results: Results) -> Iterator[Block]:
    believed, each = (
        results.truth.plausible()[results.scored],
        results.metrics["ensemble"]["targets"],
    )
    labels, answers = results.labels[believed], results.answers[believed]
    metric = "r2" if results.task.scoring.own else results.task.metric
    charts = [
        against(
            f"{name}: {metric} {shown(each[name])}",
            labels[:, i],
            answers[:, i],
            ("true", "predicted"),
        )
        for i, name in enumerate(results.task.outputs[:TARGETS])
    ]
    yield Charts("Predicted against true", charts, "Out of fold, and without absurd labels.")
    misses = abs(results.answers - results.labels) / (labels.std(axis=0) + 1e-12)
    worst = [(row, misses[row].argmax()) for row in np.argsort(-misses.max(axis=1))[:12]]
    rows = [
        [results.ids[row], results.task.outputs[i], results.labels[row, i], results.answers[row, i]]
        for row, i in worst
    ]
    yield Listing("Largest errors", ["Id", "Target", "True", "Predicted"], rows)
