"""Any number of labels for each row. Labels are [rows, labels] flags; predictions are chances."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..data.competition import Competition
from ..data.tables import Table
from ..metrics import auc, log_loss
from ..workspace.errors import InputError, some
from .base import Coding, VectorTask
from .classification import SEARCHED_CLASSES, counted, in_order, likeliest_lines
from .climbing import climb

if TYPE_CHECKING:
    from torch import Tensor

CUTS = sorted(np.linspace(-2.5, 1, 15), key=abs)  # the logits from which a label may be given


@dataclass
class LogitBlend:
    """A weighted sum of logits, and an offset for each label."""

    weights: list[float]  # none negative
    offsets: list[float] | None  # None for the plain mean of the chances
    cuts: list[float] | None = None  # None where the chances are the answers
    never_none: bool = False  # no row was seen without a label, so the likeliest is always given

    def join(self, members: np.ndarray) -> np.ndarray:
        if self.offsets is None:
            return np.asarray(members.mean(axis=0))
        return sigmoid(np.tensordot(self.weights, logit(members), 1) + self.offsets)

    def decide(self, predictions: np.ndarray) -> np.ndarray:
        if self.cuts is None:
            return predictions
        given = logit(predictions) > self.cuts
        given[np.arange(len(given)), predictions.argmax(axis=1)] |= self.never_none
        return given

    def shares(self) -> np.ndarray:
        return np.array(self.weights)


class Multilabel(VectorTask):
    name = "multilabel"
    answers = ("labels", "probabilities")
    unfit = ("qwk",)
    blend_class = LogitBlend

    @classmethod
    def read_labels(
        cls, competition: Competition, table: Table, cells: list[str]
    ) -> tuple[list[str], np.ndarray]:
        columns = list(competition.targets.values())
        if len(columns) > 1:
            return list(competition.targets), table.flags(columns)
        sets = table.sets(columns[0], competition.separator)
        outputs = counted(in_order(set().union(*sets)), table)
        return outputs, flags_of(sets, outputs)

    def read_predictions(self, table: Table) -> np.ndarray:
        return table.chances(self.outputs)

    def strata(self, labels: np.ndarray) -> np.ndarray:
        """Each row's rarest label."""
        rarity = np.pad(labels / labels.sum(axis=0).clip(1), ((0, 0), (1, 0)))
        return np.asarray(rarity.argmax(axis=1))

    def encode(self, labels: np.ndarray, coding: Coding) -> np.ndarray:
        return labels.astype(np.float32)

    def decode(self, outputs: np.ndarray, coding: Coding) -> np.ndarray:
        return sigmoid(outputs.astype(float))

    def link(self, mean_codes: np.ndarray) -> np.ndarray:
        return logit(0.005 + 0.99 * mean_codes)

    def loss(self, outputs: Tensor, codes: Tensor, smoothing: float) -> Tensor:
        from torch.nn.functional import binary_cross_entropy_with_logits

        wanted = (1 - smoothing) * codes + smoothing / 2
        return binary_cross_entropy_with_logits(outputs, wanted, reduction="sum") / len(codes)

    def derivatives(self, outputs: np.ndarray, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        chances = sigmoid(outputs)
        return chances - codes, chances * (1 - chances) + 1e-6

    def fit_blend(
        self, members: np.ndarray, labels: np.ndarray, weighted: bool = True
    ) -> LogitBlend:
        count, _, outputs = members.shape
        blend = LogitBlend([1 / count] * count, None)
        if weighted:
            blend = LogitBlend(*_most_likely(logit(members), labels))
        searches = weighted and self.scoring.own and outputs <= SEARCHED_CLASSES
        if self.scoring.answers == "probabilities":
            return self._climbed(blend, members, labels) if searches else blend

        chances = blend.join(members)
        blend = replace(blend, never_none=bool(labels.any(axis=1).all()))

        def merit(cuts: np.ndarray) -> float:
            return self.merit(labels, replace(blend, cuts=cuts.tolist()).decide(chances))

        cuts = max((np.full(outputs, cut) for cut in CUTS), key=merit)
        cuts = climb(merit, cuts, np.ones(outputs)) if searches else cuts
        return replace(blend, cuts=cuts.tolist())

    def _climbed(self, blend: LogitBlend, members: np.ndarray, labels: np.ndarray) -> LogitBlend:
        count = len(members)

        def at(point: np.ndarray) -> LogitBlend:
            return LogitBlend(point[:count].tolist(), point[count:].tolist())

        start = np.array([*blend.weights, *(blend.offsets or ())])
        steps = np.full(len(start), 0.5)
        return at(climb(lambda p: self.merit(labels, at(p).join(members)), start, steps, count))

    def details(
        self, labels: np.ndarray, predictions: np.ndarray, answers: np.ndarray
    ) -> dict[str, Any]:
        return {"auc": auc(labels, predictions), "log_loss": log_loss(labels, predictions)}

    def default_cells(self, targets: dict[str, str]) -> list[str]:
        return list(targets) if self.scoring.answers == "labels" else self.outputs

    def cells(self, names: list[str], predictions: np.ndarray, answers: np.ndarray) -> pd.DataFrame:
        decided = self.scoring.answers == "labels"
        if len(names) > 1:
            return self.by_name(names, answers.astype(int) if decided else predictions)
        if not decided:
            raise InputError(
                f"{self.metric} needs a probability for each of {some(self.outputs)}, but the "
                f"sample submission has the one column '{names[0]}'. Set `metric` to f1."
            )
        outputs = np.array(self.outputs)
        return pd.DataFrame({names[0]: [self.separator.join(outputs[row]) for row in answers]})

    def describe(self, prediction: np.ndarray, answer: Any) -> list[str]:
        return likeliest_lines(prediction, self.outputs)


def flags_of(sets: list[set[str]], outputs: list[str]) -> np.ndarray:
    places, flags = {name: i for i, name in enumerate(outputs)}, np.zeros((len(sets), len(outputs)))
    for row, names in enumerate(sets):
        flags[row, [places[name] for name in names]] = 1
    return flags.astype(bool)


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return np.asarray(1 / (1 + np.exp(-logits.clip(-60, 60))))


def logit(chances: np.ndarray) -> np.ndarray:
    return np.asarray(np.log(chances.clip(1e-12)) - np.log((1 - chances).clip(1e-12)))


def _most_likely(logits: np.ndarray, labels: np.ndarray) -> tuple[list[float], list[float]]:
    """The weights and the offsets of least log loss."""
    from scipy.optimize import minimize  # slow to import, and predicting does without it

    count, rows, outputs = logits.shape
    wanted = (rows * labels + 0.25) / (rows + 0.5)  # half a row of doubt keeps the weights finite
    centres = logits.mean(axis=1)
    logits = logits - centres[:, None]

    def loss_and_slope(point: np.ndarray) -> tuple[float, np.ndarray]:
        joined = np.tensordot(point[:count], logits, 1) + point[count:]
        misses = sigmoid(joined) - wanted
        slope = np.concatenate([np.tensordot(logits, misses, 2), misses.sum(axis=0)])
        return (np.logaddexp(0, joined) - wanted * joined).sum() / rows, slope / rows

    start = [1 / count] * count + logit(wanted.mean(axis=0)).tolist()
    bounds = [(0, None)] * count + [(None, None)] * outputs
    weights, levels = np.split(minimize(loss_and_slope, start, jac=True, bounds=bounds).x, [count])
    return weights.tolist(), (levels - weights @ centres).tolist()
