"""`medalist score`: a submission against a solution, their rows matched by id."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from ..data.layout import column_for
from ..data.tables import Table, find_name, read_table
from ..metrics import METRICS, interval
from ..tasks.classification import in_order
from ..workspace.errors import InputError, some, suggest

Pair = tuple[np.ndarray, np.ndarray]  # the truth and the answers


def print_score(submission_path: Path, solution_path: Path, name: str) -> None:
    if name not in METRICS:
        raise InputError(f"There is no metric '{name}'. {suggest(name, METRICS)}")
    submission, solution = _aligned(read_table(submission_path), read_table(solution_path))
    metric = METRICS[name]
    truth, answers = _READERS[metric.answers](submission, solution)
    with np.errstate(invalid="ignore", divide="ignore"):
        score = metric.score(truth, answers)
    if not np.isfinite(score):
        raise InputError(f"{name} is not defined here: look for a lone class or a negative value.")
    low, high = interval(metric.score, truth, answers)
    print(f"{name} on {len(truth)} rows, 95% interval {low:.4g} to {high:.4g}:")
    print(f"{score:.6f}")


def _aligned(submission: Table, solution: Table) -> tuple[Table, Table]:
    """Both with the id first, and with the solution's rows in the solution's order."""
    own = submission.find("id") or submission.columns[0]
    theirs = solution.find(own) or solution.columns[0]
    wanted = solution.ids(theirs)
    if not wanted:
        raise InputError(f"{solution.path} has no rows. Give the file of true labels.")
    rows = pd.Index(submission.ids(own)).get_indexer(pd.Index(wanted))
    if (rows < 0).any():
        raise InputError(
            f"{submission.path} has no row for {some(np.array(wanted)[rows < 0])}. "
            f"It needs one for every id in {solution.path.name}."
        )

    def id_first(table: Table, id: str, cells: pd.DataFrame) -> Table:
        rest = [name for name in table.columns if name != id and name.casefold() != "usage"]
        if not rest:
            raise InputError(f"{table.path} has ids alone. Add the column of values.")
        return replace(table, cells=cells[[id, *rest]])

    ordered = submission.cells.iloc[rows]
    return id_first(submission, own, ordered), id_first(solution, theirs, solution.cells)


def _paired(submission: Table, solution: Table) -> dict[str, str]:
    """The solution's column for each of the submission's."""
    ours, theirs = submission.columns[1:], solution.columns[1:]
    if len(ours) == len(theirs) == 1:
        return {ours[0]: theirs[0]}
    pairs = {name: column for name in ours if (column := column_for(name, theirs))}
    if len(pairs) < min(len(ours), len(theirs)):
        missing = [name for name in theirs if name not in pairs.values()]
        raise InputError(f"{submission.path} has no column for {some(missing)}. Mend its header.")
    return pairs


def _numbers(table: Table, names: list[str]) -> np.ndarray:
    return np.column_stack([table.numbers(name, required=True) for name in names])


def _class_names(table: Table, other: Table) -> np.ndarray:
    """A column of labels, or the likeliest of a column for each class."""
    names = table.columns[1:]
    named = [name for name in names if len(other.columns) == 2 and other.find(name)]
    if len(names) == 1 or named:
        return np.asarray(table.filled((named or names)[0]))
    return np.asarray(np.array(names)[_numbers(table, names).argmax(axis=1)])


def _read_numbers(submission: Table, solution: Table) -> Pair:
    pairs = _paired(submission, solution)
    return _numbers(solution, list(pairs.values())), _numbers(submission, list(pairs))


def _read_strings(submission: Table, solution: Table) -> Pair:
    ours, theirs = next(iter(_paired(submission, solution).items()))
    return solution.text(theirs).to_numpy(), submission.text(ours).to_numpy()


def _read_labels(submission: Table, solution: Table) -> Pair:
    truth, answers = _class_names(solution, submission), _class_names(submission, solution)
    classes = pd.Index(in_order({*truth, *answers}))
    return classes.get_indexer(pd.Index(truth)), classes.get_indexer(pd.Index(answers))


def _read_probabilities(submission: Table, solution: Table) -> Pair:
    truth = _class_names(solution, submission)
    names = [name for name in submission.columns[1:] if name not in ("likeliest", "probability")]
    names = names or submission.columns[1:]
    chances, classes = _numbers(submission, names), in_order(set(truth))
    for name, column in zip(names, chances.T, strict=True):
        submission.refuse(column < 0, name, "is negative. Write a probability")
    if len(names) == 1 and len(classes) == 2:
        positive = find_name(names[0], classes) or classes[1]
        return (truth == positive).astype(int), np.hstack([1 - chances, chances])
    columns = {c: names.index(own) for c in classes if (own := find_name(c, names))}
    if missing := [label for label in classes if label not in columns]:
        raise InputError(f"{submission.path} has no column for the class {some(missing)}. Add it.")
    return np.array([columns[label] for label in truth]), chances


_READERS = {
    "numbers": _read_numbers,
    "strings": _read_strings,
    "labels": _read_labels,
    "probabilities": _read_probabilities,
}
