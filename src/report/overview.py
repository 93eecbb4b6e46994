"""The sections that every task has."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
import pandas as pd

from .blocks import Block, Charts, Gallery, Listing, Notes, shown
from .charts import curve
from .results import Results, spread

LINES = 20


def scores(results: Results) -> Listing:
    weights = results.metrics["ensemble"]["weights"]
    rows = []
    for name, weight in weights.items():
        own = results.metrics.get(name, {})
        interval = "\u00a0to\u00a0".join(shown(own.get(end)) for end in ("low", "high"))
        rows.append([name, own.get("score"), interval if own else None, round(float(weight), 2)])
    return Listing("Models", ["Model", "Score", "95% interval", "Weight"], rows, bars=True)


def data(results: Results, captions: list[str]) -> Iterator[Block]:
    """`captions` are those of `samples`."""
    truth, columns = results.truth, results.rows.columns
    held = (truth.folds == 0).sum()
    folds = f"{truth.folds.max() + 1} folds" if truth.folds.max() else f"a holdout of {held:,}"
    counts = (
        f"{len(columns):,} training rows in {truth.groups.max() + 1:,} unrelated groups and "
        f"{folds}, with {columns.shape[1]:,} feature columns."
    )
    absurd = results.metrics["ensemble"]["implausible_rows"]
    more = [f"{absurd} labels look absurd. They are scored, but not trained on."] if absurd else []
    yield Notes("Noticed", [counts, *results.notes, *more])
    if results.rows.images:
        pairs = zip(samples(results), captions, strict=True)
        yield Gallery("Samples", [results.picture(*pair) for pair in pairs])
    yield from results.galleries("data")
    gaps = (
        columns.isna()
        | (columns.select_dtypes("str") == "").reindex(columns=columns.columns, fill_value=False)
    ).mean()
    if len(gaps := gaps[gaps > 0].sort_values(ascending=False)):
        rows = [[name, 100 * share] for name, share in gaps.head(LINES).items()]
        note = f"{len(gaps)} columns have gaps."
        yield Listing("Missing values", ["Column", "% of rows"], rows, note, bars=True)
    related = pd.Series(truth.ids).groupby(truth.groups)
    if len(sizes := related.size().loc[lambda size: size > 1].nlargest(LINES)):
        rows = [[", ".join(related.get_group(group)[:4]), size] for group, size in sizes.items()]
        yield Listing("Copies and groups: the largest", ["Ids", "Rows"], rows, folded=True)


def samples(results: Results) -> list[int]:
    return spread(np.arange(len(results.rows)), 12)


def training(results: Results) -> Iterator[Block]:
    charts = []
    for name in results.members:
        points = pd.read_csv(results.paths.curve(name))
        for column, title in (
            ("train_loss", "training loss"),
            ("valid_score", results.task.metric),
        ):
            if len(points) > 1 and points[column].notna().any():
                values = points["epoch"].to_numpy(), points[column].to_numpy()
                charts.append(curve(name, *values, title))
    note = "Means over the folds. The metric is of held-out rows, before calibration."
    yield Charts("Curves", charts, note) if charts else Notes("Curves", ["No model has epochs."])
    for name, exhibits in results.exhibits.items():
        if layers := exhibits.get("layers"):
            title = f"{name}: {exhibits['parameters']:,} parameters"
            yield Listing(title, ["Layer", "Kind", "Output", "Parameters"], layers, folded=True)


def columns_that_mattered(results: Results) -> Iterator[Block]:
    weights, total = results.metrics["ensemble"]["weights"], Counter[str]()
    for name, exhibits in results.exhibits.items():
        share = weights[name] / (sum(weights.values()) or 1)
        total.update({column: 100 * share * s for column, s in exhibits["sensitivity"].items()})
    if total:
        note = (
            "How far held-out predictions move when the column is shuffled, as a share of their "
            "variance, averaged over the models by weight. Alike columns share their credit."
        )
        rows = [list(pair) for pair in total.most_common(LINES)]
        yield Listing("Columns that mattered", ["Column", "%"], rows, note, bars=True)
