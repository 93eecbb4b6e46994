"""One class for each row. Labels are class numbers; predictions are [rows, classes] chances."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..data.competition import Competition
from ..data.tables import Table, find_name
from ..metrics import Answers, accuracy, log_loss
from ..workspace.errors import InputError, some
from .base import Coding, VectorTask
from .climbing import climb

if TYPE_CHECKING:
    from torch import Tensor

FLOOR = 1e-30  # keeps logarithms finite
MOST_CLASSES = 20_000
SEARCHED_CLASSES = 30  # with more, a threshold for each class would fit noise, and slowly


@dataclass
class LogBlend:
    """A weighted sum of log probabilities. With one member, this is temperature scaling."""

    answers: Answers
    prior: list[float]  # each class's share of the rows
    weights: list[float] | None  # none negative; None for the plain mean
    members: int
    guesses: int = 1  # in a ranking
    tilt: float = 0.0  # how much of the log prior is added
    favour: list[float] | None = None  # added to the log probabilities before a label is chosen
    stretch: float | None = None  # for ordered classes: of the expected rank, about its mean

    def join(self, members: np.ndarray) -> np.ndarray:
        if self.weights is None:
            return np.asarray(members.mean(axis=0))
        return softmax(np.tensordot([*self.weights, self.tilt], _evidence(members, self.prior), 1))

    def decide(self, predictions: np.ndarray) -> np.ndarray:
        if self.answers == "probabilities":
            return predictions
        if self.answers == "rankings":
            return np.argsort(-predictions, axis=1, kind="stable")[:, : self.guesses]
        if self.stretch is not None:
            ranks = np.arange(len(self.prior))
            middle = ranks @ np.array(self.prior)
            stretched = middle + self.stretch * (predictions @ ranks - middle)
            return np.asarray(stretched.round().clip(0, ranks[-1]).astype(int))
        return np.asarray((predictions * np.exp(self.favour or 0)).argmax(axis=1))

    def shares(self) -> np.ndarray:
        return np.array(self.weights or [1 / self.members] * self.members)


class Classification(VectorTask):
    name = "classification"
    answers = ("labels", "rankings", "probabilities")
    blend_class = LogBlend

    @classmethod
    def read_labels(
        cls, competition: Competition, table: Table, cells: list[str]
    ) -> tuple[list[str], np.ndarray]:
        columns = list(competition.targets.values())
        if len(columns) > 1:
            flags = table.flags(columns)
            why = "is in a row that has not exactly one 1. Mend it, or set `task` to multilabel"
            table.refuse(flags.sum(axis=1) != 1, columns[0], why)
            return list(competition.targets), flags.argmax(axis=1)
        names = table.filled(columns[0])
        classes = set(counted(sorted(set(names)), table))
        if len(classes) < 2:
            raise InputError(
                f"{table.path}: every row is of the class '{names.iloc[0]}'. "
                "Add examples of at least one other class."
            )
        if len(cells) > 1:  # a column for each class
            columns_of = _columns_of(sorted(classes), cells)
            if absent := [name for name, cell in columns_of.items() if cell is None]:
                raise InputError(
                    f"{table.path}: the sample submission has no column for the class "
                    f"{some(absent)}. Mend the label's spelling, or add the column."
                )
            classes |= set(cells) - set(columns_of.values())
        outputs = in_order(classes)
        return outputs, pd.Index(outputs).get_indexer(pd.Index(names))

    def read_predictions(self, table: Table) -> np.ndarray:
        if len(table.columns) == 2 and len(self.outputs) == 2:
            chances = table.chances(table.columns[1:])
            pair = np.hstack([1 - chances, chances])
            return pair if self._positive(table.columns[1]) else pair[:, ::-1]
        columns = _columns_of(self.outputs, table.columns[1:])
        chances = table.chances([column or name for name, column in columns.items()]) + 1e-9
        return np.asarray(chances / chances.sum(axis=1, keepdims=True))

    def strata(self, labels: np.ndarray) -> np.ndarray:
        return labels

    def encode(self, labels: np.ndarray, coding: Coding) -> np.ndarray:
        return np.asarray(labels[:, None] == np.arange(len(self.outputs)), dtype=np.float32)

    def decode(self, outputs: np.ndarray, coding: Coding) -> np.ndarray:
        return softmax(outputs.astype(float))

    def link(self, mean_codes: np.ndarray) -> np.ndarray:
        return np.asarray(np.log(mean_codes + 0.01 / len(self.outputs)))

    def loss(self, outputs: Tensor, codes: Tensor, smoothing: float) -> Tensor:
        wanted = (1 - smoothing) * codes + smoothing / len(self.outputs)
        return -(wanted * outputs.log_softmax(dim=1)).sum(dim=1).mean()

    def derivatives(self, outputs: np.ndarray, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        chances = softmax(outputs)
        return chances - codes, 2 * chances * (1 - chances) + 1e-6

    def fit_blend(self, members: np.ndarray, labels: np.ndarray, weighted: bool = True) -> LogBlend:
        counts = np.bincount(labels, minlength=len(self.outputs)) + 0.5
        prior = (counts / counts.sum()).tolist()
        blend = LogBlend(self.scoring.answers, prior, None, len(members), self.scoring.guesses)
        if weighted:
            *weights, tilt = _most_likely(
                _evidence(members, prior), self.encode(labels, {}).astype(float)
            )
            blend = replace(blend, weights=weights, tilt=tilt)
        if self.scoring.answers == "labels":
            return self._with_decision(blend, blend.join(members), labels)
        if weighted and (self.scoring.own or self.scoring.weights):
            return self._climbed(blend, members, labels)
        return blend

    def _with_decision(self, blend: LogBlend, chances: np.ndarray, labels: np.ndarray) -> LogBlend:
        """The likeliest class is the best answer under accuracy alone."""
        if self.metric == "accuracy":
            return blend

        def merit(trial: LogBlend) -> float:
            return self.merit(labels, trial.decide(chances))

        def favouring(favour: np.ndarray) -> LogBlend:
            return replace(blend, favour=favour.tolist())

        # Expected ranks huddle around the mean, and kappa rewards spreading them out again.
        stretched = [replace(blend, stretch=float(each)) for each in np.linspace(1, 2, 11)]
        if self.metric == "qwk":
            return max(stretched, key=merit)
        # Macro F1 counts a rare class as much as a common one, so it pays to favour it.
        dials = sorted(np.linspace(-0.5, 1, 16), key=abs)
        best = max((favouring(-dial * np.log(blend.prior)) for dial in dials), key=merit)
        if self.scoring.own and len(self.outputs) <= SEARCHED_CLASSES:
            steps = np.ones(len(self.outputs))
            best = favouring(climb(lambda f: merit(favouring(f)), np.array(best.favour), steps))
        return max([best, *stretched], key=merit) if self.scoring.own else best

    def _climbed(self, blend: LogBlend, members: np.ndarray, labels: np.ndarray) -> LogBlend:
        def at(point: np.ndarray) -> LogBlend:
            return replace(blend, weights=point[:-1].tolist(), tilt=float(point[-1]))

        start = np.array([*blend.shares(), blend.tilt])
        steps = 0.25 * np.maximum(abs(start), 1)
        return at(
            climb(lambda p: self.merit(labels, at(p).join(members)), start, steps, len(members))
        )

    def details(
        self, labels: np.ndarray, predictions: np.ndarray, answers: np.ndarray
    ) -> dict[str, Any]:
        likeliest = predictions.argmax(axis=1)
        return {"accuracy": accuracy(labels, likeliest), "log_loss": log_loss(labels, predictions)}

    def default_cells(self, targets: dict[str, str]) -> list[str]:
        return self.outputs if self.scoring.answers == "probabilities" else list(targets)

    def cells(self, names: list[str], predictions: np.ndarray, answers: np.ndarray) -> pd.DataFrame:
        if len(names) > 1:
            owners = {cell: i for i, cell in enumerate(_columns_of(self.outputs, names).values())}
            return pd.DataFrame({name: predictions[:, owners[name]] for name in names})
        (name,) = names
        if self.scoring.answers != "probabilities":
            chosen = np.array(self.outputs)[answers]
            return pd.DataFrame(
                {name: chosen if chosen.ndim == 1 else [*map(self.separator.join, chosen)]}
            )
        if len(self.outputs) > 2:
            raise InputError(
                f"{self.metric} needs a probability for each of {len(self.outputs)} classes, but "
                f"the sample submission has the one column '{name}'. Set `metric` to accuracy."
            )
        return pd.DataFrame({name: predictions[:, self._positive(name)]})

    def _positive(self, column: str) -> int:
        """Which of two classes a single column of probabilities is about."""
        return self.outputs.index(find_name(column, self.outputs) or self.outputs[1])

    def extras(self, predictions: np.ndarray, answers: np.ndarray) -> pd.DataFrame:
        likeliest = np.array(self.outputs)[predictions.argmax(axis=1)]
        return pd.DataFrame({"likeliest": likeliest, "probability": predictions.max(axis=1)})

    def describe(self, prediction: np.ndarray, answer: Any) -> list[str]:
        return likeliest_lines(prediction, self.outputs)


def likeliest_lines(chances: np.ndarray, names: list[str]) -> list[str]:
    best = np.argsort(-chances, kind="stable")[:5]
    return [f"{chances[i]:6.1%}  {display_name(names[i])}" for i in best]


def counted(classes: list[str], table: Table) -> list[str]:
    if len(classes) > MOST_CLASSES:
        raise InputError(
            f"{table.path} has {len(classes)} classes, and the limit is {MOST_CLASSES}. Merge "
            "rare ones or, if they are numbers or free text, choose a metric for those."
        )
    return classes


def _columns_of(classes: list[str], names: list[str]) -> dict[str, str | None]:
    """Each class's column: named as it is, in any letter case."""
    exact, loose = set(names), {name.casefold(): name for name in reversed(names)}
    return {name: name if name in exact else loose.get(name.casefold()) for name in classes}


def in_order(classes: set[str]) -> list[str]:
    """By value if all classes are numbers, as kappa needs, and otherwise by the alphabet."""
    if all(re.fullmatch(r"-?\d+(\.\d*)?", name) for name in classes):
        return sorted(classes, key=lambda name: (float(name), name))
    return sorted(classes, key=lambda name: (name.casefold(), name))


def display_name(label: str) -> str:
    """`n02099601-golden_retriever` as a person would write it. Never for a submission."""
    words = re.sub(r"^n\d{8}-", "", label).replace("_", " ").split()
    return " ".join(w[0].upper() + w[1:] for w in words) if len(label) > 2 else label


def softmax(logits: np.ndarray) -> np.ndarray:
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def _evidence(members: np.ndarray, prior: list[float]) -> np.ndarray:
    """The members' log probabilities and, last, the log prior: [members + 1, rows, classes]."""
    return np.asarray(
        np.log(np.stack([*members.clip(FLOOR), np.broadcast_to(prior, members[0].shape)]))
    )


def _most_likely(evidence: np.ndarray, codes: np.ndarray) -> list[float]:
    """The weights of least log loss. Only the last, the prior's, may be negative."""
    from scipy.optimize import minimize  # slow to import, and predicting does without it

    rows, classes = codes.shape
    # Half a row of doubt, as in Platt scaling: with no mistakes to see, weights would run away.
    wanted = (rows * codes + 0.5 / classes) / (rows + 0.5)
    evidence = evidence - evidence.mean(axis=2, keepdims=True)

    def loss_and_slope(weights: np.ndarray) -> tuple[float, np.ndarray]:
        chances = softmax(np.tensordot(weights, evidence, 1))
        loss = -(wanted * np.log(chances.clip(1e-300))).sum() + 0.01 * weights @ weights / 2
        return loss / rows, (np.tensordot(evidence, chances - wanted, 2) + 0.01 * weights) / rows

    members = len(evidence) - 1
    start, bounds = [1 / members] * members + [0], [(0, None)] * members + [(None, None)]
    return list(minimize(loss_and_slope, start, jac=True, bounds=bounds).x.tolist())
