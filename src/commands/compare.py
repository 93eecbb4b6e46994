"""`medalist compare`: is the gain real?"""

import contextlib
from typing import Any

import numpy as np

from ..validation.comparison import compare
from ..workspace.errors import InputError
from ..workspace.params import Params
from .locate import current_workspace
from .revisions import load_run


def print_comparison(name: str, first: str, second: str) -> None:
    with contextlib.chdir(current_workspace()):
        Params().entry("competitions", name)
        old, new = load_run(name, first), load_run(name, second)
        task, before = new.truth.task, old.truth.task
        if (before.outputs, before.scoring.answers) != (task.outputs, task.scoring.answers):
            raise InputError(
                f"{first} and {second} have different labels or metrics: they predict other "
                "targets or classes, or in another form. Run the old params on the new labels."
            )
        _, ours, theirs = np.intersect1d(old.truth.ids, new.truth.ids, return_indices=True)
        same = old.truth.labels[ours] == new.truth.labels[theirs]
        same = same.all(axis=tuple(range(1, same.ndim)))
        if not same.any():
            raise InputError(
                f"{first} and {second} have different labels or rows, and share no scored row. "
                "Run the old params on the new data."
            )
        remarks = {
            f"The labels differ in {(~same).sum()} rows, which are left out.": not same.all(),
            "They were scored on different rows. Only those of both count here.": len(ours)
            < max(len(old.answers), len(new.answers)),
            "The folds differ, so some of the difference is the luck of the split.": (
                old.truth.folds[ours] != new.truth.folds[theirs]
            ).any(),
            f"The metrics differ. Both are scored by that of {second}.": before.scoring
            != task.scoring,
        }
        truth = new.truth.take(theirs[same])
        result = compare(truth, old.answers[ours[same]], new.answers[theirs[same]])

    groups = len(set(truth.groups))
    print(f"{task.metric} on {len(truth.ids)} out-of-fold rows in {groups} unrelated groups:")
    print(f"  {first}: {result.first:.5g}\n  {second}: {result.second:.5g}")
    change = result.second - result.first
    print(f"  difference: {change:+.3g} (95%: {result.low:+.3g} to {result.high:+.3g})")
    print(
        *(remark for remark, holds in remarks.items() if holds),
        *_changes(old.params, new.params),
        sep="\n",
    )
    if result.winner is None:
        print("Verdict: no real difference shows. One of this size comes by chance.")
    else:
        print(f"Verdict: {(first, second)[result.winner]} is better, by more than chance explains.")


def _changes(old: dict[str, Any], new: dict[str, Any]) -> list[str]:
    """An entry that only one run has takes one line."""

    def entry(key: str) -> str:
        return ".".join(key.split(".")[:2])

    before, after, lines = set(map(entry, old)), set(map(entry, new)), []
    for key in sorted(old | new):
        if entry(key) not in before & after:
            lines.append(f"  {entry(key)}: {'added' if entry(key) in after else 'removed'}")
        elif old.get(key) != new.get(key):
            lines.append(f"  {key}: {old.get(key, 'unset')} -> {new.get(key, 'unset')}")
    return ["Params that differ:", *dict.fromkeys(lines)] if lines else ["No param differs."]
