"""Reasons to doubt a score, in plain words."""

import numpy as np
import pandas as pd

from .tasks import VectorTask
from .validation.truth import Truth
from .workspace.errors import some

GIVES_AWAY = 0.97  # the share of a target's variation that one column explains
SHARPLY = 0.45  # the share of the rows that would have to move, for train to look like test
ROWS = 5000  # that are looked at


def suspicions(
    train: pd.DataFrame, test: pd.DataFrame | None, truth: Truth, copies: np.ndarray
) -> list[str]:
    """`test` is None where it is absent or a placeholder."""
    notes = []
    if repeats := len(copies) - copies.max() - 1:
        notes.append(f"Rows that copy another, or have a near copy of its photo: {repeats}.")
    if split := int((pd.Series(truth.folds).groupby(truth.groups).nunique() > 1).sum()):
        notes.append(
            f"`folds_file` splits {split} sets of copies or groups between folds, so the score may "
            "be too good. Put each set in one fold."
        )
    if not isinstance(truth.task, VectorTask):
        return notes
    for name, target in _giveaways(train, truth):
        notes.append(
            f"The column '{name}' gives {target} away: it predicts it almost perfectly by itself. "
            "If it is only known afterwards, the score is too good. Then list it under `ignore`."
        )
    if test is not None and (moved := [n for n in train if _has_moved(train[n], test[n])]):
        notes.append(
            f"Test differs sharply from train in {some(moved, 20)}. The score may not hold for "
            "test. Look for another unit or period, or list them under `ignore`."
        )
    return notes


def _giveaways(columns: pd.DataFrame, truth: Truth) -> list[tuple[str, str]]:
    """Sorted by such a column, each row has all but the same label as the next unrelated one."""
    rows = np.random.default_rng(0).permutation(len(columns))[:ROWS]
    labels, groups, found = truth.labels[rows], truth.groups[rows], []
    if labels.ndim == 1:  # classes differ or do not
        names, chance = ["the class"], 1 - ((np.bincount(labels) / len(rows)) ** 2).sum()
    else:
        names = [f"'{name}'" for name in truth.task.outputs]
        labels = pd.DataFrame(labels).rank().to_numpy()
        chance = 2 * labels.var(axis=0)
    for name in columns:
        values = pd.factorize(columns[name].iloc[rows], sort=True)[0]
        order = np.argsort(values, kind="stable")
        first, second = order[:-1], order[1:]
        paired, equal = groups[first] != groups[second], values[first] == values[second]
        if equal.mean() > 0.5 or columns[name].dtype == "str":  # its order means nothing
            paired &= equal
        if paired.sum() >= max(30, len(rows) / 10):
            change = labels[first[paired]] - labels[second[paired]]
            misses = np.atleast_1d(((change != 0) if labels.ndim == 1 else change**2).mean(axis=0))
            found += [(name, names[i]) for i in np.flatnonzero(misses < (1 - GIVES_AWAY) * chance)]
    return found


def _has_moved(train: pd.Series, test: pd.Series) -> bool:
    train, test = (part.iloc[:: len(part) // ROWS + 1] for part in (train, test))
    both = pd.concat([train, test])
    if both.dtype == "str":  # rare values count as one, or any two samples would differ
        counts = both.value_counts()
        both = both.where(both.isin(counts.index[counts >= max(len(both) / 100, 10)]))
    places = pd.factorize(both, sort=True)[0] + 1  # gaps come first
    ours, theirs = (
        np.bincount(part, minlength=places.max() + 1) / len(part)
        for part in np.split(places, [len(train)])
    )
    apart = abs(ours - theirs).sum() / 2 if both.dtype == "str" else abs((ours - theirs).cumsum())
    return bool(np.max(apart) > SHARPLY + 0.5 * np.sqrt(1 / len(train) + 1 / len(test)))
