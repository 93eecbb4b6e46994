"""One class for each row. Labels are class numbers; predictions are [rows, classes] chances."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd

from ..data.tables import Table, find_name
from ..metrics import METRICS, accuracy, log_loss
from ..workspace.errors import InputError, some
from .base import Coding, VectorTask

if TYPE_CHECKING:
    from torch import Tensor

FLOOR = 1e-30  # keeps logarithms finite
# What is tried for a metric that the likeliest class does not serve best; see `decide`.
DIALS = {"f1": np.linspace(0, 1, 11), "qwk": np.linspace(1, 2, 11)}


@dataclass
class LogBlend:
    """A weighted sum of log probabilities. With one member, this is temperature scaling."""

    metric: str
    prior: list[float]  # each class's share of the rows
    weights: list[float] | None  # none negative; None for the plain mean
    members: int
    tilt: float = 0.0  # how much of the log prior is added
    dial: float = 0.0

    def join(self, members: np.ndarray) -> np.ndarray:
        if self.weights is None:
            return np.asarray(members.mean(axis=0))
        return softmax(np.tensordot([*self.weights, self.tilt], _evidence(members, self.prior), 1))

    def decide(self, predictions: np.ndarray) -> np.ndarray:
        if METRICS[self.metric].answers == "probabilities":
            return predictions
        if self.metric == "qwk":
            # Expected ranks huddle around the mean, and kappa rewards spreading them out again.
            ranks = np.arange(len(self.prior))
            middle = ranks @ np.array(self.prior)
            stretched = middle + self.dial * (predictions @ ranks - middle)
            return np.asarray(stretched.round().clip(0, ranks[-1]).astype(int))
        # Macro F1 counts a rare class as much as a common one, so it pays to favour it.
        return np.asarray((predictions / np.array(self.prior) ** self.dial).argmax(axis=1))

    def shares(self) -> np.ndarray:
        return np.array(self.weights or [1 / self.members] * self.members)


class Classification(VectorTask):
    name = "classification"
    answers = ("labels", "probabilities")
    blend_class = LogBlend

    @classmethod
    def read(
        cls, metric: str, table: Table, targets: dict[str, str], cells: list[str]
    ) -> tuple[Self, np.ndarray]:
        if len(targets) > 1:
            raise InputError(f"Classification takes one of `targets`, not {some(targets)}.")
        (column,) = targets.values()
        names = table.filled(column)
        classes = set(names)
        if len(classes) < 2:
            raise InputError(
                f"{table.path}: every row is of the class '{names.iloc[0]}'. "
                "Add examples of at least one other class."
            )
        if len(cells) > 1:  # a column for each class
            if absent := sorted(name for name in classes if find_name(name, cells) is None):
                raise InputError(
                    f"{table.path}: the sample submission has no column for the class "
                    f"{some(absent)}. Mend the label's spelling, or add the column."
                )
            classes |= set(cells) - {find_name(name, cells) for name in classes}
        outputs = in_order(classes)
        return cls(metric, outputs), pd.Index(outputs).get_indexer(pd.Index(names))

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
        blend = LogBlend(self.metric, prior, None, len(members))
        if weighted:
            *weights, tilt = _most_likely(
                _evidence(members, prior), self.encode(labels, {}).astype(float)
            )
            blend = replace(blend, weights=weights, tilt=tilt)
        predictions = blend.join(members)
        tries = [replace(blend, dial=float(dial)) for dial in DIALS.get(self.metric, [0])]
        return max(tries, key=lambda each: self.score(labels, each.decide(predictions)))

    def details(
        self, labels: np.ndarray, predictions: np.ndarray, answers: np.ndarray
    ) -> dict[str, Any]:
        likeliest = predictions.argmax(axis=1)
        return {"accuracy": accuracy(labels, likeliest), "log_loss": log_loss(labels, predictions)}

    def default_cells(self, targets: dict[str, str]) -> list[str]:
        return list(targets) if METRICS[self.metric].answers == "labels" else self.outputs

    def cells(self, names: list[str], predictions: np.ndarray, answers: np.ndarray) -> pd.DataFrame:
        if len(names) > 1:
            owners = {find_name(name, names): i for i, name in enumerate(self.outputs)}
            return pd.DataFrame({name: predictions[:, owners[name]] for name in names})
        (name,) = names
        if METRICS[self.metric].answers == "labels":
            return pd.DataFrame({name: np.array(self.outputs)[answers]})
        if len(self.outputs) > 2:
            raise InputError(
                f"{self.metric} needs a probability for each of {len(self.outputs)} classes, but "
                f"the sample submission has the one column '{name}'. Set `metric` to accuracy."
            )
        positive = find_name(name, self.outputs) or self.outputs[1]
        return pd.DataFrame({name: predictions[:, self.outputs.index(positive)]})

    def extras(self, predictions: np.ndarray, answers: np.ndarray) -> pd.DataFrame:
        likeliest = np.array(self.outputs)[predictions.argmax(axis=1)]
        return pd.DataFrame({"likeliest": likeliest, "probability": predictions.max(axis=1)})

    def describe(self, prediction: np.ndarray, answer: Any) -> list[str]:
        best = np.argsort(-prediction, kind="stable")[:5]
        return [f"{prediction[i]:6.1%}  {display_name(self.outputs[i])}" for i in best]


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
