"""A string for each row. Codes are token numbers; predictions are candidates with confidences."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import Levenshtein
import numpy as np
import pandas as pd

from ..data.competition import Competition
from ..data.tables import Table
from ..metrics import bleu, token_accuracy
from ..workspace.errors import InputError, some
from .base import Coding, Task, Transform
from .candidates import DOUBT, ConsensusBlend, candidates, pooled, prediction
from .vocabulary import PAD, Vocabulary, packed, unpacked

if TYPE_CHECKING:
    from torch import Tensor

FIT_ROWS = 500  # enough to choose among a few blends


class Sequence(Task):
    name = "sequence"
    answers = ("strings",)
    blend_class = ConsensusBlend

    @classmethod
    def read_labels(
        cls, competition: Competition, table: Table, cells: list[str]
    ) -> tuple[list[str], np.ndarray]:
        targets = competition.targets
        if len(targets) > 1 or len(cells) > 1:
            raise InputError(
                f"A sequence task takes one of `targets`, not {some(cells or targets)}."
            )
        (column,) = targets.values()
        table.filled(column)
        return list(targets), table.strings(column)

    def read_predictions(self, table: Table) -> np.ndarray:
        name = table.find(self.outputs[0]) or table.columns[-1]
        return np.array([[prediction([(text, 1)])] for text in table.filled(name)], dtype=object)

    def coding(self, labels: np.ndarray, transform: Transform) -> Coding:
        texts = labels.tolist()
        vocabulary = Vocabulary.learn(texts, str(transform))
        longest = max(len(vocabulary.split(text)) for text in texts)
        few = texts[:: len(texts) // 100 + 1]
        return {
            "vocabulary": vocabulary.stored(),
            "limit": np.array([int(1.2 * longest) + 2]),  # tokens that decoding may write
            "typical": packed(
                [min(few, key=lambda a: sum(Levenshtein.distance(a, b) for b in few))]
            ),
        }

    def encode(self, labels: np.ndarray, coding: Coding) -> np.ndarray:
        return Vocabulary.restore(coding["vocabulary"]).encode(labels)

    def decode(self, outputs: np.ndarray, coding: Coding) -> np.ndarray:
        """From each row's (string, weight) pairs. A row with none gets the most typical label."""
        (typical,) = unpacked(coding["typical"])
        cells = []
        for pairs in outputs:
            if not any(text and weight > 0 for text, weight in pairs):
                pairs = [(typical, 1e-6), (DOUBT, 1)]
            cells.append([prediction((text or DOUBT, weight) for text, weight in pairs)])
        return np.array(cells, dtype=object)

    def loss(self, outputs: Tensor, codes: Tensor, smoothing: float) -> Tensor:
        from torch.nn.functional import cross_entropy

        logits, wanted = outputs.flatten(0, 1), codes.flatten().long()
        return cross_entropy(logits, wanted, ignore_index=PAD, label_smoothing=smoothing)

    def pool(self, folds: np.ndarray) -> np.ndarray:
        return pooled(folds, [1.0] * len(folds))

    def fit_blend(
        self, members: np.ndarray, labels: np.ndarray, weighted: bool = True
    ) -> ConsensusBlend:
        """The best of a few blends. Each member alone is one of them, so none is a step back."""
        count = len(members)
        if not weighted:
            return ConsensusBlend([1 / count] * count)
        members, labels = members[:, :FIT_ROWS], labels[:FIT_ROWS]

        def distance(blend: ConsensusBlend) -> float:
            return -self.merit(labels, blend.decide(blend.join(members)))

        alone = np.eye(count)
        best = alone[np.argmin([distance(ConsensusBlend(each.tolist())) for each in alone])]
        mixes = [(share * best + (1 - share) / count).tolist() for share in (0, 0.5, 1)]
        costs = (2.0, 0.25, 0.0) if are_molecules(labels) else (0.0,)
        return min((ConsensusBlend(mix, cost) for mix in mixes for cost in costs), key=distance)

    def details(
        self, labels: np.ndarray, predictions: np.ndarray, answers: np.ndarray
    ) -> dict[str, Any]:
        split = Vocabulary.learn(labels.tolist()).split
        tokens = [split(text) for text in labels], [split(text) for text in answers]
        exact = float((labels == answers).mean())
        return {"exact": exact, "token_accuracy": token_accuracy(*tokens), "bleu": bleu(*tokens)}

    def cells(self, names: list[str], predictions: np.ndarray, answers: np.ndarray) -> pd.DataFrame:
        return pd.DataFrame({names[0]: answers})

    def extras(self, predictions: np.ndarray, answers: np.ndarray) -> pd.DataFrame:
        pairs = zip(predictions[:, 0], answers, strict=True)
        table = pd.DataFrame({"confidence": [candidates(cell).get(a, 0.0) for cell, a in pairs]})
        if are_molecules(answers):
            from ..chem.molecules import smiles  # RDKit is for molecules alone

            table["SMILES"] = smiles(answers.tolist())
        return table

    def describe(self, prediction: np.ndarray, answer: Any) -> list[str]:
        if not answer.startswith("InChI="):
            return [answer]
        extras = self.extras(prediction[None], np.array([answer])).iloc[0]
        return [answer, f"SMILES: {extras['SMILES']}", f"confidence: {extras['confidence']:.2f}"]


def are_molecules(labels: np.ndarray) -> bool:
    return sum(label.startswith("InChI=") for label in labels) > len(labels) / 2
