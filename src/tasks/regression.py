"""Numbers as targets. Labels and predictions are [rows, targets], on the raw scale."""

from __future__ import annotations

import sys
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..data.competition import Competition
from ..data.tables import Table
from .base import Coding, Transform, VectorTask
from .climbing import climb
from .scoring import Scoring

if TYPE_CHECKING:
    from torch import Tensor

FENCE = 6  # a label is absurd this many tail lengths beyond the tail
POOLING = 500  # rows' worth of pull from each target's weights to those of all targets
STACKING = 100  # rows' worth of pull towards each target standing alone
POWERS = {"none": 1.0, "sqrt": 0.5, "log": 0.0}


@dataclass
class LinearBlend:
    weights: list[list[float]]  # [targets, members], none negative
    offsets: list[float]
    lowest: list[float]
    highest: list[float]
    logarithmic: bool = False
    mixing: list[list[float]] | None = None  # [targets, targets]: what each adds to each

    def join(self, members: np.ndarray) -> np.ndarray:
        joined = self.summed(members)
        joined = joined + (joined @ np.array(self.mixing) if self.mixing else 0) + self.offsets
        return np.clip(np.expm1(joined) if self.logarithmic else joined, self.lowest, self.highest)

    def summed(self, members: np.ndarray) -> np.ndarray:
        members = np.log1p(members) if self.logarithmic else members
        return np.asarray(np.einsum("mrt,tm->rt", members, np.array(self.weights)))

    def decide(self, predictions: np.ndarray) -> np.ndarray:
        return predictions

    def shares(self) -> np.ndarray:
        return np.asarray(np.mean(self.weights, axis=0))


class Regression(VectorTask):
    name = "regression"
    answers = ("numbers",)
    blend_class = LinearBlend

    @classmethod
    def read_labels(
        cls, competition: Competition, table: Table, cells: list[str]
    ) -> tuple[list[str], np.ndarray]:
        columns = list(competition.targets.values())
        labels = table.matrix(columns)
        if competition.metric == "rmsle":
            for name, column in zip(columns, labels.T, strict=True):
                table.refuse(column < 0, name, "is negative. Mend it, or use rmse, not rmsle")
        return list(competition.targets), labels

    def read_predictions(self, table: Table) -> np.ndarray:
        alone = len(self.outputs) == 1 and len(table.columns) == 2
        values = table.matrix(table.columns[1:] if alone else self.outputs)
        return values.clip(0) if self.metric == "rmsle" else values

    def plausible(self, labels: np.ndarray, reference: np.ndarray) -> np.ndarray:
        believed = np.ones(len(labels), dtype=bool)
        for values, known in zip(labels.T, reference.T, strict=True):
            # Distinct values, so that a target that is mostly zero still has a tail.
            distinct = np.unique(known)
            if len(distinct) < 10:
                continue
            trim = max(len(distinct) // 50, min(3, len(distinct) // 10))
            low, middle, high = distinct[[trim, len(distinct) // 2, -1 - trim]]
            believed &= values >= low - FENCE * (middle - low)
            believed &= values <= high + FENCE * (high - middle)
        return believed

    def coding(self, labels: np.ndarray, transform: Transform) -> Coding:
        scales = dict.fromkeys(self.outputs, transform) if isinstance(transform, str) else transform
        chosen = [
            self._automatic(column) if (scale := scales.get(name, "auto")) == "auto" else scale
            for name, column in zip(self.outputs, labels.T, strict=True)
        ]
        power = np.array([POWERS[scale] for scale in chosen])
        lowest = labels.min(axis=0)
        needs_room = (power == 0) & ((lowest <= 0) | (self.metric == "rmsle"))
        origin = np.minimum(lowest, 0) - needs_room
        bent = _bend(labels - origin, power)
        spread = bent.std(axis=0)
        return {
            "power": power,
            "origin": origin,
            "mean": bent.mean(axis=0),
            "spread": np.where(spread > 0, spread, 1),
            "range": np.stack([bent.min(axis=0), bent.max(axis=0)]),
        }

    def _automatic(self, column: np.ndarray) -> str:
        """A square root tames a long tail, and leaves less bias to undo than a logarithm."""
        if self.metric == "rmsle":
            return "log"
        skewed = ((column - column.mean()) ** 3).mean() > 0.5 * column.std() ** 3
        return "sqrt" if skewed and column.min() >= 0 else "none"

    def encode(self, labels: np.ndarray, coding: Coding) -> np.ndarray:
        bent = _bend(labels - coding["origin"], coding["power"])
        return np.asarray((bent - coding["mean"]) / coding["spread"], dtype=np.float32)

    def decode(self, outputs: np.ndarray, coding: Coding) -> np.ndarray:
        """Biased low on a bent scale, until a blend fitted on held-out rows restores the mean."""
        bent = np.clip(outputs * coding["spread"] + coding["mean"], *coding["range"])
        columns = zip(bent.T, coding["power"], strict=True)
        raw = np.column_stack([c ** (1 / power) if power else np.exp(c) for c, power in columns])
        return np.asarray(raw + coding["origin"])

    def link(self, mean_codes: np.ndarray) -> np.ndarray:
        return mean_codes

    def loss(self, outputs: Tensor, codes: Tensor, smoothing: float) -> Tensor:
        # Codes have unit variance, so this is one minus the mean R2.
        return (outputs - (1 - smoothing) * codes).square().mean()

    def derivatives(self, outputs: np.ndarray, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return outputs - codes, np.ones_like(outputs)

    def fit_blend(
        self, members: np.ndarray, labels: np.ndarray, weighted: bool = True
    ) -> LinearBlend:
        count, _, targets = members.shape
        if not weighted:
            lowest, highest = [-sys.float_info.max] * targets, [sys.float_info.max] * targets
            return LinearBlend([[1 / count] * count] * targets, [0.0] * targets, lowest, highest)
        lowest, highest = labels.min(axis=0).tolist(), labels.max(axis=0).tolist()
        logarithmic = self.metric == "rmsle"
        if logarithmic:
            members, labels = np.log1p(members), np.log1p(labels)
        emphasis = np.ones_like(labels)
        # Least squares that weigh each row by 1 / |error| converge on the least absolute error.
        for _ in range(20 if self.metric == "mae" else 1):
            weights, offsets = _least_squares(members, labels, emphasis)
            errors = np.abs(np.einsum("mrt,tm->rt", members, weights) + offsets - labels)
            emphasis = 1 / np.maximum(errors, 0.01 * errors.mean(axis=0) + 1e-12)
        blend = LinearBlend(weights.tolist(), offsets.tolist(), lowest, highest, logarithmic)
        return self._climbed(blend, members, labels) if self.scoring.own else blend

    def fit_stack(self, members: np.ndarray, labels: np.ndarray) -> LinearBlend:
        """What the blend misses of each target is predicted, by a ridge, from all targets."""
        blend = self.fit_blend(members, labels)
        summed = blend.summed(members)
        misses = (np.log1p(labels) if blend.logarithmic else labels) - summed
        centre, unit = summed.mean(axis=0), summed.std(axis=0) + 1e-12
        x = (summed - centre) / unit
        gram = x.T @ x + STACKING * np.eye(len(unit))
        mixing = np.linalg.solve(gram, x.T @ misses) / unit[:, None]
        offsets = blend.offsets - centre @ mixing
        return replace(blend, mixing=mixing.tolist(), offsets=offsets.tolist())

    def _climbed(self, blend: LinearBlend, members: np.ndarray, labels: np.ndarray) -> LinearBlend:
        """A weight moves about its member's mean, or it could not move without the offset."""
        centres = members.mean(axis=1).T  # [targets, members]

        def at(point: np.ndarray) -> LinearBlend:
            weights = point[: centres.size].reshape(centres.shape)
            offsets = point[centres.size :] - (weights * centres).sum(axis=1)
            return replace(blend, weights=weights.tolist(), offsets=offsets.tolist())

        levels = blend.offsets + (np.array(blend.weights) * centres).sum(axis=1)
        start = np.concatenate([np.ravel(blend.weights), levels])
        steps = 0.25 * np.concatenate([np.ones(centres.size), labels.std(axis=0)])
        return at(
            climb(lambda p: self.merit(labels, at(p).join(members)), start, steps, centres.size)
        )

    def details(
        self, labels: np.ndarray, predictions: np.ndarray, answers: np.ndarray
    ) -> dict[str, Any]:
        # The user's function may need all targets at once.
        scoring = Scoring.named("r2" if self.scoring.own else self.metric)
        scores = {
            name: scoring.score(labels[:, [i]], predictions[:, [i]], [name])
            for i, name in enumerate(self.outputs)
        }
        return {"targets": scores}

    def cells(self, names: list[str], predictions: np.ndarray, answers: np.ndarray) -> pd.DataFrame:
        return self.by_name(names, answers)

    def describe(self, prediction: np.ndarray, answer: Any) -> list[str]:
        return [f"{name}: {v:.4g}" for name, v in zip(self.outputs, prediction, strict=True)]


def _bend(values: np.ndarray, powers: np.ndarray) -> np.ndarray:
    columns = zip(values.T, powers, strict=True)
    return np.column_stack([c**power if power else np.log(c) for c, power in columns])


def _least_squares(
    members: np.ndarray, labels: np.ndarray, emphasis: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Non-negative weights for each target, and offsets that leave no mean error."""
    from scipy.optimize import nnls  # slow to import, and predicting does without it

    emphasis = emphasis / emphasis.mean(axis=0)
    centres, mean = (members * emphasis).mean(axis=1), (labels * emphasis).mean(axis=0)
    root = np.sqrt(emphasis)
    y = (labels - mean) * root
    unit = np.sqrt((y**2).mean(axis=0)) + 1e-12
    x, y = ((members - centres[:, None]) * root / unit).T, (y / unit).T  # targets come first

    def solve(x: np.ndarray, y: np.ndarray, prior: np.ndarray, pull: float) -> np.ndarray:
        spring = np.sqrt(pull) * np.eye(len(prior))
        return np.asarray(nnls(np.vstack([x, spring]), np.concatenate([y, spring @ prior]))[0])

    # One target's few extreme rows would decide its weights, so the targets lean on each other.
    # The pull is in units of what the members leave unexplained: good members need none.
    count = len(members)
    all_x, all_y = np.concatenate(list(x)), y.ravel()
    noise = float(((all_x @ solve(all_x, all_y, np.zeros(count), 1e-9) - all_y) ** 2).mean())
    shared = solve(all_x, all_y, np.full(count, 1 / count), 10 * noise + 1e-9)
    weights = np.stack(
        [solve(*pair, shared, POOLING * noise + 1e-9) for pair in zip(x, y, strict=True)]
    )
    return weights, mean - (weights * centres.T).sum(axis=1)
