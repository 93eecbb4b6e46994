"""Embeddings and columns as one standardised matrix, in which each source has its set share."""

import numpy as np

from ...data.rows import Rows, select
from ...workspace.errors import InputError, some
from .settings import ModelSettings

LIMIT = 5  # standard deviations; a wilder value says no more, and would swamp a distance


def fit_scaler(rows: Rows, settings: ModelSettings) -> dict[str, np.ndarray]:
    embeddings, columns = _blocks(rows, settings)
    column_share = settings.column_weight**2 if embeddings else 1
    shares = [1 / len(embeddings) for _ in embeddings] + [
        column_share / len(columns) for _ in columns
    ]
    blocks = embeddings + columns
    if not blocks:
        return {}
    widths = [block.shape[1] for block in blocks]
    values = np.hstack(blocks)
    known = ~np.isnan(values)
    count = known.sum(axis=0).clip(1)
    mean = np.nansum(values, axis=0, dtype=float) / count
    spread = np.sqrt(np.nansum((values - mean) ** 2, axis=0) / count)
    varies = spread > 1e-12 * np.abs(mean)
    weight = np.sqrt(np.repeat(np.divide(shares, widths), widths) / sum(shares))
    return {"mean": mean, "spread": np.where(varies, spread, 1), "weight": weight * varies}


def scale(rows: Rows, settings: ModelSettings, scaler: dict[str, np.ndarray]) -> np.ndarray:
    """[rows, features] in single precision. A missing value becomes its column's mean."""
    if not scaler:
        return np.zeros((len(rows), 0), dtype=np.float32)
    embeddings, columns = _blocks(rows, settings)
    values = (np.hstack(embeddings + columns) - scaler["mean"]) / scaler["spread"]
    values = np.nan_to_num(values, copy=False).clip(-LIMIT, LIMIT) * scaler["weight"]
    return np.asarray(values, dtype=np.float32)


def _blocks(rows: Rows, settings: ModelSettings) -> tuple[list[np.ndarray], list[np.ndarray]]:
    names = select(list(rows.columns.columns), settings.columns)
    return embedded(rows, settings), [rows.columns[block].to_numpy() for block in names]


def embedded(rows: Rows, settings: ModelSettings) -> list[np.ndarray]:
    """The views that the settings name, of each embedding that has them."""
    embeddings = [rows.embeddings[key] for key in settings.embedding_keys]
    views = [each[view] for each in embeddings for view in settings.views if view in each]
    if embeddings and not views:
        raise InputError(
            f"params.yaml: the backbone of {some(settings.embedding_keys)} has no view "
            f"'{settings.views[0]}'. Use a backbone that has, or `views: [summary]`."
        )
    return [view.astype(np.float32) for view in views]


def chunks(count: int, size: int) -> list[slice]:
    return [slice(start, start + size) for start in range(0, count, size)]


def squared_distances(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """[len(a), len(b)]"""
    return np.asarray(((a**2).sum(axis=1)[:, None] + (b**2).sum(axis=1) - 2 * a @ b.T).clip(0))
