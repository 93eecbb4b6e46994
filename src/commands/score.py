"""`medalist score`: a submission against a solution, their rows matched by id."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from ..data.table_files import read_table
from ..data.tables import Table, find_name
from ..layout.labels import column_for
from ..layout.task import separator_of
from ..metrics import interval
from ..tasks import Scoring
from ..tasks.classification import in_order
from ..tasks.multilabel import flags_of
from ..workspace.errors import InputError, some

Scored = tuple[np.ndarray, np.ndarray, list[str]]  # the truth, the answers, and the outputs' names


def print_score(
    submission_path: Path, solution_path: Path, name: str, average: str, weights: list[str]
) -> None:
    scoring = Scoring.named(name if name.endswith(".py") else name.lower(), average.lower())
    submission, solution = _aligned(read_table(submission_path), read_table(solution_path))
    truth, answers, outputs = _READERS[scoring.answers](submission, solution)
    if scoring.answers == "rankings":
        answers = answers[:, : scoring.guesses]
    scorer = partial(scoring.over(outputs, _weights(weights)).score, outputs=outputs)
    with np.errstate(invalid="ignore", divide="ignore"):
        score = scorer(truth, answers)
    if not np.isfinite(score):
        raise InputError(f"{name} is not defined here: look for a lone class or a negative value.")
    low, high = interval(scorer, truth, answers)
    print(f"{name} on {len(truth)} rows, 95% interval {low:.4g} to {high:.4g}:")
    print(f"{score:.6f}")


def _weights(pairs: list[str]) -> dict[str, float]:
    try:
        return {pair.rpartition("=")[0]: float(pair.rpartition("=")[2]) for pair in pairs}
    except ValueError:
        raise InputError("Write each --weight as NAME=NUMBER, such as height=0.5.") from None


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


def _class_names(table: Table, other: Table) -> np.ndarray:
    """A column of labels, or the likeliest of a column for each class."""
    names = table.columns[1:]
    named = [name for name in names if len(other.columns) == 2 and other.find(name)]
    if len(names) == 1 or named:
        return np.asarray(table.filled((named or names)[0]))
    return np.asarray(np.array(names)[table.matrix(names).argmax(axis=1)])


def _has_flags(solution: Table) -> bool:
    """Several binary targets, and not one class in several columns."""
    names = solution.columns[1:]
    binary = len(names) > 1 and all(map(solution.holds_flags, names))
    return binary and bool((solution.flags(names).sum(axis=1) != 1).any())


def _read_numbers(submission: Table, solution: Table) -> Scored:
    pairs = _paired(submission, solution)
    return solution.matrix(list(pairs.values())), submission.matrix(list(pairs)), list(pairs)


def _read_strings(submission: Table, solution: Table) -> Scored:
    ours, theirs = next(iter(_paired(submission, solution).items()))
    return solution.text(theirs).to_numpy(), submission.text(ours).to_numpy(), [ours]


def _read_labels(submission: Table, solution: Table) -> Scored:
    if _has_flags(solution):
        pairs = _paired(submission, solution)
        return solution.flags(list(pairs.values())), submission.flags(list(pairs)), list(pairs)
    if len(solution.columns) == 2 and (separator := separator_of(solution, solution.columns[1])):
        sets = [table.sets(table.columns[1], separator) for table in (solution, submission)]
        names = in_order(set().union(*sets[0], *sets[1]))
        return flags_of(sets[0], names), flags_of(sets[1], names), names
    truth, answers = _class_names(solution, submission), _class_names(submission, solution)
    classes = pd.Index(in_order({*truth, *answers}))
    return classes.get_indexer(pd.Index(truth)), classes.get_indexer(pd.Index(answers)), [*classes]


def _read_rankings(submission: Table, solution: Table) -> Scored:
    truth = _class_names(solution, submission)
    classes = pd.Index(in_order(set(truth)))
    guesses = submission.text(submission.columns[1]).str.split(expand=True).to_numpy()
    answers = classes.get_indexer(pd.Index(guesses.ravel())).reshape(guesses.shape)
    return classes.get_indexer(pd.Index(truth)), answers, [*classes]


def _read_probabilities(submission: Table, solution: Table) -> Scored:
    if _has_flags(solution):
        truth, chances, names = _read_numbers(submission, solution)
        return truth.astype(bool), chances, names
    truth = _class_names(solution, submission)
    names = [name for name in submission.columns[1:] if name not in ("likeliest", "probability")]
    names = names or submission.columns[1:]
    chances, classes = submission.matrix(names), in_order(set(truth))
    for name, column in zip(names, chances.T, strict=True):
        submission.refuse(column < 0, name, "is negative. Write a probability")
    if len(names) == 1 and len(classes) == 2:
        classes = classes[::-1] if find_name(names[0], classes) == classes[0] else classes
        return (truth == classes[1]).astype(int), np.hstack([1 - chances, chances]), classes
    columns = {c: names.index(own) for c in classes if (own := find_name(c, names))}
    if missing := [label for label in classes if label not in columns]:
        raise InputError(f"{submission.path} has no column for the class {some(missing)}. Add it.")
    return np.array([columns[label] for label in truth]), chances, names


_READERS = {
    "numbers": _read_numbers,
    "strings": _read_strings,
    "labels": _read_labels,
    "rankings": _read_rankings,
    "probabilities": _read_probabilities,
}
