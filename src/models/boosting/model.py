"""The trees are kept and walked as plain arrays.

So predicting never loads LightGBM, whose OpenMP runtime can crash beside torch's on macOS.
"""

from typing import Any

import numpy as np

from ...data.rows import Rows
from ...tasks import VectorTask
from ...workspace.checkpoints import Arrays
from ..shared.base import BaseModel, Lesson
from ..shared.features import BLOCK, chunks, embedded_width
from ..shared.penalty import inner_folds
from . import Settings
from .growing import Grower


class Model(BaseModel[Settings]):
    task: VectorTask
    streams = True

    def learn(self, lesson: Lesson) -> None:
        settings, start = self.settings, self.task.link(lesson.codes.mean(axis=0))
        self.weights = {"axes": self._principal_axes(lesson.rows), "start": start}
        grower = Grower(settings, self.task, lesson, self._inputs(lesson.rows), start)
        rounds = settings.rounds
        if settings.patience:
            best = grower.best_rounds(inner_folds(lesson.groups)[0], settings.patience)
            # A third more rows bear more trees, and a few rows can call for far too few.
            rounds = min(int(1.25 * best) + settings.patience, rounds)
        self.weights |= _flatten(grower.trees(rounds))

    def outputs(self, rows: Rows) -> np.ndarray:
        x, start = self._inputs(rows), self.weights["start"]
        leaves = (_walk(x[part], self.weights) for part in chunks(len(x), 32))
        sums = [values.reshape(len(values), -1, len(start)).sum(axis=1) for values in leaves]
        return np.asarray(np.concatenate(sums) + start)

    def _principal_axes(self, rows: Rows) -> np.ndarray:
        width = embedded_width(rows, self.settings)
        x = self.features(next(rows.blocks(4000)))[:, :width]
        if len(x) < width:  # the smaller of the two Gram matrices has the same axes
            axes = x.T @ np.linalg.eigh(x @ x.T)[1]
        else:
            axes = np.linalg.eigh(x.T @ x)[1]
        return np.asarray(axes[:, -self.settings.components :], dtype=float)

    def _inputs(self, rows: Rows) -> np.ndarray:
        axes, blocks = self.weights["axes"], map(self.features, rows.blocks(BLOCK))
        return np.vstack([np.hstack([x[:, : len(axes)] @ axes, x[:, len(axes) :]]) for x in blocks])


def _flatten(trees: list[dict[str, Any]]) -> Arrays:
    """All nodes in one list, the roots first. A leaf's two children are itself."""
    nodes, children = list(trees), []
    for index, node in enumerate(nodes):  # grows as it is read
        if "left_child" in node:
            children.append((len(nodes), len(nodes) + 1))
            nodes += [node["left_child"], node["right_child"]]
        else:
            children.append((index, index))
    return {
        "roots": np.arange(len(trees)),
        "children": np.array(children),
        "feature": np.array([node.get("split_feature", 0) for node in nodes]),
        "threshold": np.array([node.get("threshold", 0.0) for node in nodes], dtype=float),
        "value": np.array([node.get("leaf_value", 0.0) for node in nodes], dtype=float),
    }


def _walk(x: np.ndarray, trees: Arrays) -> np.ndarray:
    """The value of the leaf that each row reaches in each tree: [rows, trees]."""
    children, roots = trees["children"].ravel(), trees["roots"]
    at, cells = np.tile(roots, len(x)), x.ravel()
    walking, starts = np.arange(len(at)), np.repeat(np.arange(len(x)) * x.shape[1], len(roots))
    while len(walking):  # most reach their leaf long before the deepest does
        here = at[walking]
        right = cells[starts[walking] + trees["feature"][here]] > trees["threshold"][here]
        at[walking] = below = children[2 * here + right]
        walking = walking[below != here]
    return np.asarray(trees["value"][at].reshape(len(x), -1))
