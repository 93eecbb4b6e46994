"""Folds that keep related rows together."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components


def link(count: int, keys: Iterable[pd.Series]) -> np.ndarray:
    """A group number for each row. Rows that share any key, even through others, share a group."""
    rows = np.arange(count)
    firsts = [rows]
    for key in keys:
        codes = pd.factorize(key)[0]  # -1 where the key is missing
        _, first, inverse = np.unique(codes, return_index=True, return_inverse=True)
        firsts.append(np.where(codes < 0, rows, first[inverse]))
    ends = (np.tile(rows, len(firsts)), np.concatenate(firsts))
    edges = coo_array((np.ones(len(ends[0])), ends), shape=(count, count))
    return np.asarray(connected_components(edges, directed=False)[1])


def duplicate_key(columns: pd.DataFrame) -> list[pd.Series]:
    """A key that equal rows share, unless the columns are too coarse for equal to mean copied."""
    if columns.shape[1] == 0:
        return []
    key = pd.util.hash_pandas_object(columns, index=False).astype("str")
    if not columns.select_dtypes("number").shape[1]:
        return [key]  # a text that recurs is a copy, however often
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
