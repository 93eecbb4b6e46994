"""Guessing the task and the metric from the look of the labels."""

import re

from ..data.tables import Table
from ..tasks import tasks_for
from .findings import Findings

FEW_CLASSES = 20  # whole numbers with more values than this are taken for a quantity
OTHERWISE = {
    "regression": "or a quantity: --metric rmse",
    "classification": "or classes: --set task=classification",
    "multilabel": "or several labels a row: --set task=multilabel",
    "sequence": "or free text: --metric levenshtein",
}


def find_task(findings: Findings) -> None:
    train, columns = findings.table("train"), list(findings["targets"].values())
    if train is None:
        plausible = ["classification"]
    else:
        plausible = _plausible(
            findings, train, [findings["long"].value] if findings["long"] else columns
        )
        if findings["long"] and plausible[0] != "regression":
            plausible = [
                "multilabel" if train.holds_flags(findings["long"].value) else "regression"
            ]
    if "metric" in findings.given:
        allowed = tasks_for(findings["metric"])
        plausible = [task for task in plausible if task in allowed] or allowed[:1]
    task = findings.settle("task", lambda: plausible[0])
    if len(plausible) > 1:
        findings.doubts["task"] = OTHERWISE[plausible[1]]
    if task != "multilabel":
        findings.found.pop("separator", None)
    metric, *others = _metrics(findings, train, columns)
    findings.settle("metric", lambda: metric)
    findings.doubts["metric"] = (
        f"or {', '.join(others)}: --metric" if others else "--metric sets it"
    )


def _plausible(findings: Findings, train: Table, columns: list[str]) -> list[str]:
    """The likeliest comes first."""
    sample = findings.table("sample")
    if len(columns) > 1:
        if not all(map(train.holds_flags, columns)):
            return ["regression"]
        one_hot = (train.flags(columns).sum(axis=1) == 1).all()
        return ["classification", "multilabel"] if one_hot else ["multilabel"]
    (name,) = columns
    labels, count = train.text(name), train.text(name).nunique()
    if separator := separator_of(train, name):
        findings.found["separator"] = separator
        return ["multilabel", "classification"]
    if sample and len(sample.columns) > 2:  # a column for each class
        return ["classification"]
    if not train.holds_numbers(name) or labels.str.match(r"0\d").any():
        if count > max(0.7 * len(labels), FEW_CLASSES):
            return ["sequence", "classification"]
        return ["classification"]
    if labels.str.contains(r"[.,]\d*[1-9]|[eE]-").any():
        return ["regression"]
    named = re.search(r"(?i)label|class|category|species|breed|id$", name)
    if count > FEW_CLASSES and not (named and count <= len(labels) / 2):
        return ["regression", "classification"] if count <= len(labels) / 2 else ["regression"]
    return ["classification", "regression"] if count > 2 else ["classification"]


def separator_of(table: Table, name: str) -> str | None:
    """What lies between the labels in a cell, if the column has several."""
    return next((each for each in "|;, " if _holds_sets(table, name, each)), None)


def _holds_sets(train: Table, name: str, separator: str) -> bool:
    """A few labels in changing company, and not names or sentences of several words."""
    cells = train.text(name).drop_duplicates()
    parts = [[part.strip() for part in cell.split(separator)] for cell in cells[:5000] if cell]
    if separator == "," and train.holds_numbers(name):
        return False
    varying = len({len(each) for each in parts}) > 1
    unrepeated = all(len(set(each)) == len(each) for each in parts)
    return varying and unrepeated and len(set().union(*parts)) < len(parts)


def _metrics(findings: Findings, train: Table | None, columns: list[str]) -> list[str]:
    """The likeliest comes first."""
    task, sample = findings["task"], findings.table("sample")
    wide = len(columns) > 1 or bool(sample and len(sample.columns) > 2)
    if task == "multilabel":
        return ["auc", "log_loss", "f1"] if wide else ["f1", "accuracy"]
    if task != "classification":
        return ["levenshtein"] if task == "sequence" else ["r2", "rmse", "rmsle", "mae"]
    if wide:
        return ["auc", "log_loss"] if len(columns) > 1 else ["log_loss", "auc"]
    examples = sample.cells.iloc[:, -1] if sample else None
    if examples is not None and examples.str.fullmatch(r"0[.,]\d*[1-9]\d*").any():
        return ["auc", "log_loss"]  # its placeholders are probabilities
    if train is None:
        return ["accuracy", "f1"]
    shares = train.text(columns[0]).value_counts(normalize=True)
    if len(shares) == 2:
        rare = shares.min() < 0.2 and train.holds_numbers(columns[0])
        return ["auc", "accuracy", "f1"] if rare else ["accuracy", "auc", "f1"]
    guesses = examples.str.count(" ").max() + 1 if examples is not None and len(examples) else 1
    if guesses > 1 and not shares.index.str.contains(" ").any():
        return [f"map@{guesses}"]
    return ["accuracy", "qwk", "f1"] if train.holds_numbers(columns[0]) else ["accuracy", "f1"]
