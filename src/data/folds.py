"""Folds that keep related rows together."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from ..workspace.errors import InputError, some
from .tables import Table


def link(count: int, keys: Iterable[pd.Series], pairs: np.ndarray | None = None) -> np.ndarray:
    """Each row's group. A shared key or a pair joins two rows, even by way of others."""
    rows = np.arange(count)
    firsts = [rows]
    for key in keys:
        codes = pd.factorize(key)[0]  # -1 where the key is missing
        _, first, inverse = np.unique(codes, return_index=True, return_inverse=True)
        firsts.append(np.where(codes < 0, rows, first[inverse]))
    ends = np.stack([np.tile(rows, len(firsts)), np.concatenate(firsts)])
    ends = ends if pairs is None else np.hstack([ends, pairs.T])
    edges = coo_array((np.ones(len(ends[0])), tuple(ends)), shape=(count, count))
    return np.asarray(connected_components(edges, directed=False)[1])


def duplicate_key(columns: pd.DataFrame, text: bool, chained: bool) -> list[pd.Series]:
    """A key that equal rows share, unless the columns are too coarse for equal to mean copied.

    Where rows are `chained` by other keys too, a few chance matches could join them all.
    """
    if columns.shape[1] == 0:
        return []
    key = pd.util.hash_pandas_object(columns, index=False).astype("str")
    if text:
        return [key]  # a text that recurs is a copy, however often
    if key.duplicated().any():
        shares = (columns[name].value_counts(normalize=True, dropna=False) for name in columns)
        by_chance = len(key) * np.prod([(each**2).sum() for each in shares])  # matches for a row
        if by_chance > (0.1 if chained else 1):
            return []
    commonplace = key.map(key.value_counts()) > max(len(key) / 20, 4)
    key = key.where(columns.notna().any(axis=1) & ~commonplace)
    return [key] if key.nunique() >= len(key) / 10 else []


def assign_folds(groups: np.ndarray, strata: np.ndarray, folds: int, seed: int) -> np.ndarray:
    """Deal out whole groups, largest first, each to the fold with the least of its strata."""
    members = np.split(np.argsort(groups, kind="stable"), np.bincount(groups).cumsum()[:-1])
    shuffled = np.random.default_rng(seed).permutation(len(members))
    totals = np.bincount(strata)
    counts = np.zeros((folds, len(totals)))
    sizes = np.zeros(folds)
    fold_of = np.empty(len(groups), dtype=np.int64)
    for group in sorted(shuffled, key=lambda group: -len(members[group])):
        rows = members[group]
        crowding = (counts[:, strata[rows]] / totals[strata[rows]]).sum(axis=1)
        fold = np.lexsort((sizes, crowding))[0]
        fold_of[rows] = fold
        np.add.at(counts[fold], strata[rows], 1)
        sizes[fold] += len(rows)
    return fold_of


def assign_holdout(groups: np.ndarray, strata: np.ndarray, rows: int, seed: int) -> np.ndarray:
    """Fold 0 for about so many rows, and -1 for those that are only ever trained on."""
    folds = min(max(round(len(groups) / rows), 2), groups.max() + 1)
    held = assign_folds(groups, strata, folds, seed) == folds - 1  # the first has the largest group
    return held.astype(np.int64) - 1


def read_folds(table: Table, id: str, ids: list[str]) -> np.ndarray:
    """The user's own, numbered from 0 in the order of their names."""
    name = table.find("fold") or table.find("kfold") or table.columns[-1]
    if len(table.columns) != 2 and "fold" not in name.casefold():
        raise InputError(f"{table.path} has no column 'fold'. Give the folds' column that name.")
    table.filled(name)
    given = pd.Series(table.categories(name), table.ids(table.find(id) or table.columns[0]))
    if missing := [each for each in ids if each not in given.index]:
        raise InputError(f"{table.path} has no fold for {some(missing)}. Add a line for each id.")
    names = sorted(set(given[ids]), key=lambda each: (len(each), each))
    if not 2 <= len(names) <= 100:
        raise InputError(f"{table.path}: '{name}' has {len(names)} folds. Make it 2 to 100.")
    return np.asarray(pd.Index(names).get_indexer(pd.Index(given[ids])))
