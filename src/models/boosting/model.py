"""The trees are kept and walked as plain arrays.

So predicting never loads LightGBM, whose OpenMP runtime can crash beside torch's on macOS.
"""

from functools import partial
from typing import Any

import numpy as np

from ...data.rows import Rows
from ...tasks import VectorTask
from ..shared.base import Arrays, BaseModel, Lesson
from ..shared.features import chunks, embedded
from ..shared.penalty import inner_folds
from . import Settings


class Model(BaseModel[Settings]):
    task: VectorTask

    def learn(self, lesson: Lesson) -> None:
        import lightgbm

        settings, task, codes = self.settings, self.task, lesson.codes
        start = task.link(codes.mean(axis=0))
        self.weights = {"axes": self._principal_axes(lesson.rows), "start": start}
        x = self._inputs(lesson.rows)

        def derivatives(outputs: np.ndarray, data: Any) -> list[np.ndarray]:
            wanted = codes[data.get_label().astype(int)]
            both = task.derivatives(outputs.reshape(wanted.shape) + start, wanted)
            return [each.reshape(outputs.shape) for each in both]

        def error(outputs: np.ndarray, data: Any) -> tuple[str, float, bool]:
            return "error", float((derivatives(outputs, data)[0] ** 2).mean()), False

        def dataset(rows: np.ndarray, **options: Any) -> Any:
            """Its labels are the rows' numbers, as LightGBM has room for only one target."""
            return lightgbm.Dataset(x[rows], rows, **options)

        options = {
            "objective": derivatives,
            "metric": "None",
            "num_class": codes.shape[1],
            "learning_rate": settings.rate,
            "num_leaves": settings.leaves,
            "min_data_in_leaf": settings.leaf_rows,
            "feature_fraction": settings.feature_share,
            "extra_trees": settings.random_splits,
            "lambda_l2": 1,
            "max_bin": 63 if settings.random_splits else 255,
            "feature_pre_filter": False,
            "seed": lesson.seed % 2**31,
            "deterministic": True,
            "force_col_wise": True,
            "verbose": -1,
        }
        grow = partial(lightgbm.train, options, keep_training_booster=True)  # or it is copied
        rounds, numbers = settings.rounds, np.arange(len(x))
        if settings.patience:
            held = inner_folds(lesson.groups)[0]
            known, stop = (
                dataset(numbers[~held]),
                lightgbm.early_stopping(settings.patience, verbose=False),
            )
            trial = [dataset(numbers[held], reference=known)]
            best = grow(known, rounds, trial, feval=error, callbacks=[stop])
            # A third more rows bear more trees, and a few rows can call for far too few.
            rounds = min(int(1.25 * best.best_iteration) + settings.patience, rounds)
        booster = grow(dataset(numbers), rounds)
        self.weights |= _flatten(
            [tree["tree_structure"] for tree in booster.dump_model()["tree_info"]]
        )

    def outputs(self, rows: Rows) -> np.ndarray:
        x, start = self._inputs(rows), self.weights["start"]
        leaves = (_walk(x[part], self.weights) for part in chunks(len(x), 32))
        sums = [values.reshape(len(values), -1, len(start)).sum(axis=1) for values in leaves]
        return np.asarray(np.concatenate(sums) + start)

    def _principal_axes(self, rows: Rows) -> np.ndarray:
        width = sum(view.shape[1] for view in embedded(rows, self.settings))
        x = self.features(rows)[:4000, :width]
        if len(x) < width:  # the smaller of the two Gram matrices has the same axes
            axes = x.T @ np.linalg.eigh(x @ x.T)[1]
        else:
            axes = np.linalg.eigh(x.T @ x)[1]
        return np.asarray(axes[:, -self.settings.components :], dtype=float)

    def _inputs(self, rows: Rows) -> np.ndarray:
        x, axes = self.features(rows), self.weights["axes"]
        return np.hstack([x[:, : len(axes)] @ axes, x[:, len(axes) :]])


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
