"""Scores of strings."""

from collections import Counter
from collections.abc import Sequence

import Levenshtein
import numpy as np


def levenshtein(truth: np.ndarray, answers: np.ndarray) -> float:
    """The mean number of characters to insert, delete or replace."""
    return float(np.mean([Levenshtein.distance(a, b) for a, b in zip(truth, answers, strict=True)]))


def token_accuracy(truth: Sequence[Sequence[str]], answers: Sequence[Sequence[str]]) -> float:
    """The share of places that hold the right token, up to the end of the longer of each pair."""
    pairs = list(zip(truth, answers, strict=True))
    right = sum(a == b for pair in pairs for a, b in zip(*pair, strict=False))
    return right / max(sum(max(len(a), len(b)) for a, b in pairs), 1)


def bleu(truth: Sequence[Sequence[str]], answers: Sequence[Sequence[str]]) -> float:
    """Corpus BLEU over runs of up to four tokens (Papineni et al., 2002), from 0 to 1."""

    def runs(tokens: Sequence[str], n: int) -> Counter[tuple[str, ...]]:
        return Counter(tuple(tokens[i : i + n]) for i in range(len(tokens) - n + 1))

    precisions = []
    for n in range(1, 5):
        found = sum((runs(a, n) & runs(b, n)).total() for a, b in zip(truth, answers, strict=True))
        if found == 0:
            return 0.0
        precisions.append(found / sum(max(len(b) - n + 1, 0) for b in answers))
    brevity = min(1 - sum(map(len, truth)) / sum(map(len, answers)), 0)
    return float(np.exp(brevity + np.log(precisions).mean()))
