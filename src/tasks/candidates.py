"""A prediction of a string is a set of candidates, each with its share of the confidence.

It is kept as JSON text, such as `{"abc": 0.9, "abd": 0.1}`, so that it fits any table.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import Levenshtein
import numpy as np

DOUBT = ""  # holds the share of the confidence that no candidate has
MOST = 48  # candidates of a row that are compared with each other


def prediction(weighted: Iterable[tuple[str, float]]) -> str:
    """Equal strings are merged, the likeliest comes first, and the shares sum to 1."""
    shares: dict[str, float] = defaultdict(float)
    for text, weight in weighted:
        if weight > 0:
            shares[text] += weight
    total, ranked = sum(shares.values()), sorted(shares, key=lambda text: (-shares[text], text))
    return json.dumps({text: float(f"{shares[text] / total:.4g}") for text in ranked})


def candidates(cell: str) -> dict[str, float]:
    return dict(json.loads(cell))


def pooled(members: np.ndarray, weights: Sequence[float]) -> np.ndarray:
    """[members, rows, 1] predictions as [rows, 1]."""
    rows = [
        prediction(
            (text, weight * share)
            for weight, cell in zip(weights, cells, strict=True)
            for text, share in candidates(cell).items()
        )
        for cells in members[:, :, 0].T
    ]
    return np.array(rows, dtype=object)[:, None]


@dataclass
class ConsensusBlend:
    """Minimum Bayes risk: the answer is the string of least expected distance to the candidates."""

    weights: list[float]
    invalid_cost: float = 0.0  # edits that a string is charged for not being a molecule

    def join(self, members: np.ndarray) -> np.ndarray:
        return pooled(members, self.weights)

    def decide(self, predictions: np.ndarray) -> np.ndarray:
        rows = [_risks(cell) for cell in predictions[:, 0]]
        if self.invalid_cost:
            rows = _charge_invalid(rows, self.invalid_cost)
        return np.array([min(row, key=row.__getitem__) for row in rows], dtype=object)

    def shares(self) -> np.ndarray:
        return np.array(self.weights)


@lru_cache(50_000)  # fitting a blend asks about each row many times
def _risks(cell: str) -> dict[str, float]:
    """Each candidate's expected distance, and that of a consensus string that is none of them."""
    shares = dict([pair for pair in candidates(cell).items() if pair[0] != DOUBT][:MOST])
    texts, weights = list(shares), list(shares.values())
    # By the triangle inequality, nothing beats a candidate with half of the confidence.
    consensus = [Levenshtein.median(texts, weights)] if weights[0] < sum(weights) / 2 else []
    return {
        text: sum(share * Levenshtein.distance(text, other) for other, share in shares.items())
        for text in texts + list(filter(None, consensus))
    }


_validity: dict[str, bool] = {}


def _charge_invalid(rows: list[dict[str, float]], cost: float) -> list[dict[str, float]]:
    from ..chem.molecules import valid  # RDKit is for molecules alone

    rows = [{t: r for t, r in row.items() if r < min(row.values()) + cost} for row in rows]
    unknown = sorted({text for row in rows if len(row) > 1 for text in row} - _validity.keys())
    _validity.update(zip(unknown, valid(unknown), strict=True))
    return [{t: r + cost * (not _validity.get(t)) for t, r in row.items()} for row in rows]
