"""Columns of numbers, dates and categories as numbers alone.

- A date becomes its time, its season, and its day and hour.
- A column with gaps gains a flag for them.
- A category becomes a flag for each of its commonest values. One with more values than that also
  gets flags for its commonest words, each value's count, and each value's mean label.
"""

import re
import warnings
from collections import Counter
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...tasks.vocabulary import packed, unpacked
from ...workspace.checkpoints import Arrays

FLAGS = 40  # for one category, at most
LEAST = 3  # rows that a value needs for a flag
PARTS = 5
DOUBT = 10  # rows' worth of pull from a value's mean label to the mean of all
MEANS = 10  # with more outputs than this, mean labels would swamp the other features
SHARES = np.linspace(0, 1, 65)
BELL = np.array([NormalDist().inv_cdf(0.005 + 0.99 * share) for share in SHARES])


class Block(NamedTuple):
    values: np.ndarray  # [rows, features]
    flags: np.ndarray  # which of the features are flags
    sources: int  # how many columns' worth they are


def learn_columns(frame: pd.DataFrame, codes: np.ndarray, ranks: bool) -> Arrays:
    numbers = _numbers(frame)
    learned = {"gaps": np.flatnonzero(np.isnan(numbers).any(axis=0))}
    if ranks and numbers.size:
        with warnings.catch_warnings(action="ignore"):  # of a column that is all gaps
            learned["knots"] = np.nanquantile(numbers, SHARES, axis=0)
    for number, name in enumerate(frame.select_dtypes("str")):
        places, values = pd.factorize(frame[name])
        counts: Counter[str] = Counter()
        many = len(values) > FLAGS
        for value, count in zip(values, np.bincount(places).tolist(), strict=True):
            counts.update(dict.fromkeys(_tokens(value, many), count))
        common = [token for token, count in counts.most_common(FLAGS) if count >= LEAST]
        learned[f"{number}.tokens"] = packed([common, many])
        if many and len(values) < 0.9 * len(frame):
            means = (codes - codes.mean(axis=0))[:, : MEANS * (codes.shape[1] <= MEANS)]
            sums = np.zeros((len(values) + 1, PARTS, 1 + means.shape[1]), dtype=np.float32)
            np.add.at(sums, (places, _parts(frame)), np.insert(means, 0, 1, axis=1))
            learned |= {f"{number}.values": packed(values.tolist()), f"{number}.sums": sums}
    return learned


def encode_columns(frame: pd.DataFrame, learned: Arrays) -> Block:
    numbers, names = _numbers(frame), list(frame.select_dtypes("str"))
    flags, others = [np.isnan(numbers[:, learned["gaps"]])], [numbers]
    if "knots" in learned:
        others = [
            _ranks(*pair)[:, None] for pair in zip(numbers.T, learned["knots"].T, strict=True)
        ]
    for number, name in enumerate(names):
        common, many = unpacked(learned[f"{number}.tokens"])
        places, values = pd.factorize(frame[name])
        held = [[t in tokens for t in common] for tokens in (_tokens(v, many) for v in values)]
        flags.append(np.array(held, dtype=bool).reshape(len(values), len(common))[places])
        if (sums := learned.get(f"{number}.sums")) is not None:
            known = pd.Index(unpacked(learned[f"{number}.values"])).get_indexer(values)[places]
            # Every row leaves out the part that it falls in. So a training row never sees its
            # own label, and looks just as a new row will. An unknown value gets the last, of zeros.
            rest = sums.sum(axis=1)[known] - sums[known, _parts(frame)]
            others += [np.log1p(rest[:, :1]), rest[:, 1:] / (rest[:, :1] + DOUBT)]
    plain, all_values = sum(each.shape[1] for each in others), np.hstack(others + flags)
    return Block(all_values, np.arange(all_values.shape[1]) >= plain, plain + len(names))


def _numbers(frame: pd.DataFrame) -> np.ndarray:
    columns = [frame.select_dtypes("number").to_numpy()]
    for name in frame.select_dtypes("datetime"):
        dates = frame[name].dt
        days = (frame[name] - pd.Timestamp(0)) / pd.Timedelta(days=1)
        season = 2 * np.pi * dates.day_of_year / 365.25
        parts = days, np.sin(season), np.cos(season), dates.day, dates.day_of_week, dates.hour
        columns.append(np.column_stack(parts))
    return np.hstack(columns, dtype=float)


def _ranks(column: np.ndarray, knots: np.ndarray) -> np.ndarray:
    distinct, places = np.unique(np.nan_to_num(knots), return_inverse=True)
    ranks = np.interp(column, distinct, np.bincount(places, BELL) / np.bincount(places))
    return np.where(np.isnan(column), np.nan, ranks)


def _tokens(value: str, words: bool) -> list[str]:
    return [value, *re.findall(r"[^\W\d_]+", value)] if words else [value]


def _parts(frame: pd.DataFrame) -> np.ndarray:
    """By a row's values, so that copies fall together and the id plays no part."""
    return np.asarray(pd.util.hash_pandas_object(frame, index=False) % PARTS, dtype=int)
