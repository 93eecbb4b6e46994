"""Embeddings and columns as one standardised matrix, in which each source has its set share."""

import numpy as np
import pandas as pd

from ...data.rows import Rows, select
from ...data.vectors import Vectors
from ...workspace.checkpoints import Arrays
from ...workspace.errors import InputError, some
from .columns import Block, encode_columns, learn_columns
from .settings import ModelSettings

LIMIT = 5  # standard deviations; a wilder value says no more, and would swamp a distance
FLAG_SPREAD = 0.7  # its own would make a rare category count for more than any number
BLOCK = 4096  # rows whose embeddings are read at once


def fit_scaler(rows: Rows, codes: np.ndarray, settings: ModelSettings) -> Arrays:
    frames = _frames(rows, settings)
    learned = {
        f"{block}:{key}": array
        for block, frame in enumerate(frames)
        for key, array in learn_columns(frame, codes, settings.ranks).items()
    }
    few = np.arange(0, len(rows), len(rows) // BLOCK + 1)  # enough for means and spreads
    embeddings, columns = embedded(rows.take(few), settings), _encoded(frames, learned)
    blocks = [Block(view, np.zeros(view.shape[1], bool), view.shape[1]) for view in embeddings]
    column_share = settings.column_weight**2 if embeddings else 1
    shares = [1 / len(embeddings) for _ in embeddings] + [
        column_share / len(columns) for _ in columns
    ]
    if not (blocks := blocks + columns):
        return {}
    moments = zip(*(_moments(block.values) for block in blocks), strict=True)
    mean, spread = map(np.concatenate, moments)
    varies = spread > 1e-12 * np.abs(mean)
    spread = np.where(np.concatenate([block.flags for block in blocks]), FLAG_SPREAD, spread)
    each = np.divide(shares, [block.sources for block in blocks]) / sum(shares)
    weight = np.sqrt(np.repeat(each, [len(block.flags) for block in blocks]))
    scaler = {"mean": mean, "spread": np.where(varies, spread, 1), "weight": weight * varies}
    return learned | scaler


def scale(rows: Rows, settings: ModelSettings, scaler: Arrays) -> np.ndarray:
    """[rows, features] in single precision. A missing value becomes its column's mean."""
    if not scaler:
        return np.zeros((len(rows), 0), dtype=np.float32)
    result = np.empty((len(rows), len(scaler["mean"])), dtype=np.float32)
    for place, part in zip(chunks(len(rows), BLOCK), rows.blocks(BLOCK), strict=False):
        columns = [block.values for block in _encoded(_frames(part, settings), scaler)]
        values = np.hstack(embedded(part, settings) + columns, dtype=float)
        values -= scaler["mean"]
        values /= scaler["spread"]
        values[np.isnan(values)] = 0
        result[place] = values.clip(-LIMIT, LIMIT, out=values) * scaler["weight"]
    return result


def _moments(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    count = (~np.isnan(values)).sum(axis=0).clip(1)
    mean = np.nansum(values, axis=0, dtype=float) / count
    return mean, np.sqrt(np.nansum((values - mean) ** 2, axis=0) / count)


def _frames(rows: Rows, settings: ModelSettings) -> list[pd.DataFrame]:
    return [rows.columns[names] for names in select(list(rows.columns.columns), settings.columns)]


def _encoded(frames: list[pd.DataFrame], learned: Arrays) -> list[Block]:
    def of_block(block: int) -> Arrays:
        prefix = f"{block}:"
        return {k.removeprefix(prefix): a for k, a in learned.items() if k.startswith(prefix)}

    return [encode_columns(frame, of_block(block)) for block, frame in enumerate(frames)]


def embedded(rows: Rows, settings: ModelSettings) -> list[np.ndarray]:
    return [np.asarray(view, np.float32) for view in _views(rows, settings)]


def embedded_width(rows: Rows, settings: ModelSettings) -> int:
    return sum(view.shape[1] for view in _views(rows, settings))


def _views(rows: Rows, settings: ModelSettings) -> list[np.ndarray | Vectors]:
    """Those that the settings name, of each embedding that has them."""
    embeddings = [rows.embeddings[key] for key in settings.embedding_keys]
    views = [each[view] for each in embeddings for view in settings.views if view in each]
    if embeddings and not views:
        raise InputError(
            f"params.yaml: the backbone of {some(settings.embedding_keys)} has no view "
            f"'{settings.views[0]}'. Use a backbone that has, or `views: [summary]`."
        )
    return views


def chunks(count: int, size: int) -> list[slice]:
    return [slice(start, start + size) for start in range(0, count, size)]


def squared_distances(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """[len(a), len(b)]"""
    return np.asarray(((a**2).sum(axis=1)[:, None] + (b**2).sum(axis=1) - 2 * a @ b.T).clip(0))
