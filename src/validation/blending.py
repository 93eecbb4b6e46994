"""Fitting a blend on out-of-fold predictions, and scoring it on rows that it did not see."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..metrics import interval
from ..tasks import Blend
from .settings import Method
from .truth import Truth, from_cells


@dataclass(frozen=True)
class Validated:
    blend: Blend  # fitted on all validated rows, for new rows
    predictions: pd.DataFrame  # by id; each from a blend fitted without its row
    answers: np.ndarray  # decided from those
    metrics: dict[str, Any]


def validate(truth: Truth, members: list[pd.DataFrame], method: Method = "weighted") -> Validated:
    """Blend out-of-fold predictions, on the rows that every member has predicted."""
    ids = pd.Index(truth.ids, dtype=object)
    rows = np.flatnonzero(np.all([ids.isin(member.index) for member in members], axis=0))
    every_label, plausible, truth = truth.labels, truth.plausible()[rows], truth.take(rows)
    task, labels = truth.task, truth.labels
    stack = np.stack([member.loc[truth.ids].to_numpy() for member in members])

    def fit_without(held: np.ndarray) -> Blend:
        believed = ~held & task.plausible(labels, np.delete(every_label, rows[held], axis=0))
        if method == "stacked":
            return task.fit_stack(stack[:, believed], labels[believed])
        return task.fit_blend(stack[:, believed], labels[believed], method == "weighted")

    # Where few folds were trained, their rows are split again so that the blend has some to fit.
    parts = truth.folds
    if len(np.unique(parts)) < 3:
        parts = np.unique(truth.groups, return_inverse=True)[1] % 5
    joined, decided = [], []
    for part in np.unique(parts):
        blend = fit_without(parts == part)
        joined.append(blend.join(stack[:, parts == part]))
        decided.append(blend.decide(joined[-1]))
    back = np.argsort(np.argsort(parts, kind="stable"))
    predictions, answers = np.concatenate(joined)[back], np.concatenate(decided)[back]

    low, high = interval(task.score, labels, answers, truth.groups)
    metrics = {
        "score": task.score(labels, answers),
        "low": low,
        "high": high,
        "rows": len(rows),
        "score_plausible": task.score(labels[plausible], answers[plausible]),
        "implausible_rows": int((~plausible).sum()),
        **task.details(labels, predictions, answers),
    }
    frame = pd.DataFrame(predictions, pd.Index(truth.ids, dtype="str"), task.outputs)
    return Validated(fit_without(np.zeros(len(rows), dtype=bool)), frame, answers, rounded(metrics))


def rounded(metrics: dict[str, Any]) -> dict[str, Any]:
    """Six significant digits, and null for a score that is not defined."""

    def tidy(value: Any) -> Any:
        if isinstance(value, float):
            return float(f"{value:.6g}") if np.isfinite(value) else None
        return rounded(value) if isinstance(value, dict) else value

    return {name: tidy(value) for name, value in metrics.items()}


def summary(name: str, metric: str, metrics: dict[str, Any]) -> str:
    def figure(key: str) -> str:
        return "undefined" if metrics[key] is None else f"{metrics[key]:.4g}"

    line = f"{name}: {metric} {figure('score')} (95%: {figure('low')} to {figure('high')})"
    line += f" on {metrics['rows']} rows"
    if absurd := metrics["implausible_rows"]:
        line += f"; {figure('score_plausible')} without the {absurd} whose labels look absurd"
    return line


def write_oof(folder: Path, predictions: pd.DataFrame) -> None:
    predictions.rename_axis("_id").to_parquet(folder / "oof.parquet")


def read_oof(folder: Path) -> pd.DataFrame:
    return pd.read_parquet(folder / "oof.parquet")


def write_answers(folder: Path, answers: np.ndarray) -> None:
    """In the order of the predictions."""
    pd.DataFrame({"answer": answers.tolist()}).to_parquet(folder / "answers.parquet")


def read_answers(folder: Path) -> np.ndarray:
    return from_cells(pd.read_parquet(folder / "answers.parquet")["answer"])
