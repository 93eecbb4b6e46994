"""Ioffe, "Probabilistic Linear Discriminant Analysis" (2006), with label tuples as the classes."""

from itertools import product

import numpy as np

from ...data.rows import Rows
from ...workspace.checkpoints import Arrays
from ..shared.base import BaseModel, Lesson
from ..shared.features import BLOCK, chunks
from ..shared.penalty import best_penalty, inner_folds
from . import Settings

TRIAL_ROWS = 1000
TEMPERATURES = (1.0, 1.5, 2.5, 4.0, 8.0)
NOVELTIES = (-4.0, -2.0, 0.0, 2.0, 5.0, 1e6)  # added to a new species' logit; the last is all ridge


class Model(BaseModel[Settings]):
    def learn(self, lesson: Lesson) -> None:
        x, codes, components = self.features(lesson.rows), lesson.codes, self.settings.components
        held = inner_folds(lesson.groups, max(len(x) // TRIAL_ROWS, 4))[0]
        trial = x[held], codes[held]
        penalty, sharpness = _choose(_Scatter(x[~held], codes[~held]), components, *trial)
        whole = _Scatter(x, codes)
        self.weights = whole.ridge(penalty) | whole.species(components) | {"sharpness": sharpness}

    def outputs(self, rows: Rows) -> np.ndarray:
        x, weights = self.features(rows), self.weights
        parts = (x[part] for part in chunks(len(x), 512))
        sharpness = weights["sharpness"].tolist()
        return np.vstack([_mixed(p, _logits(p, weights), weights, *sharpness) for p in parts])


class _Scatter:
    """How the rows' features vary in all, and within the species."""

    def __init__(self, x: np.ndarray, codes: np.ndarray) -> None:
        self.labels, species, self.counts = np.unique(
            codes, axis=0, return_inverse=True, return_counts=True
        )
        self.centre, self.mean = x.mean(axis=0), codes.mean(axis=0)
        self.means = np.zeros((len(self.counts), x.shape[1]), dtype=np.float32)
        self.total, self.pull = np.zeros((x.shape[1],) * 2), np.zeros((x.shape[1], codes.shape[1]))
        for part in chunks(len(x), BLOCK):
            centred = x[part] - self.centre
            np.add.at(
                self.means,
                species[part],
                centred / self.counts[species[part], None].astype(np.float32),
            )
            self.total += centred.T @ centred
            self.pull += centred.T @ (codes[part] - self.mean)

    def ridge(self, penalty: float) -> Arrays:
        slopes = np.linalg.solve(self.total + penalty * np.eye(len(self.total)), self.pull)
        return {"slopes": slopes.astype(np.float32), "centre": self.centre, "mean": self.mean}

    def species(self, components: int) -> Arrays:
        """Along the axes, a species' rows vary by 1, and the species themselves by `between`."""
        from scipy.linalg import eigh  # slow to import; predicting does without it

        rows, width = self.counts.sum(), len(self.total)
        weighted = self.means * np.sqrt(self.counts, dtype=np.float32)[:, None]
        # With few rows that recur, the scatter within species is taken to be round.
        usual = np.trace(self.total) / rows + 1e-9
        within = self.total - weighted.T @ weighted + usual * np.eye(width)
        spreads, axes = eigh(self.total / rows, within / (rows - len(self.counts) + width))
        axes, between = axes[:, -components:], (spreads[-components:] - 1).clip(0)

        counts = self.counts[:, None]
        variances = 1 + between / (counts * between + 1)  # of one more row of each species
        centres = counts * between / (counts * between + 1) * (self.means @ axes.astype(np.float32))
        variances, centres = np.vstack([variances, 1 + between]), np.vstack([centres, 0 * between])
        # Good and Turing: a new species is as likely as all those that were seen once.
        chances = np.append(self.counts - 0.5, (self.counts == 1).sum() + 0.5)
        offsets = np.log(chances) - (centres**2 / variances + np.log(variances)).sum(axis=1) / 2
        terms = np.column_stack([centres / variances, -0.5 / variances, offsets])
        return {
            "axes": axes.astype(np.float32),
            "terms": terms.astype(np.float32),
            "labels": self.labels,
        }


def _choose(
    known: _Scatter, components: int, x: np.ndarray, codes: np.ndarray
) -> tuple[float, np.ndarray]:
    """The ridge's penalty, and the temperature and novelty, that suit these other rows."""

    def error(guesses: np.ndarray) -> float:
        return float(((guesses - codes) ** 2).sum())

    penalty = best_penalty(lambda each: error(_ridge(x, known.ridge(each))))
    weights = known.ridge(penalty) | known.species(components)
    logits, choices = _logits(x, weights), product(TEMPERATURES, NOVELTIES)
    return penalty, np.array(min(choices, key=lambda c: error(_mixed(x, logits, weights, *c))))


def _ridge(x: np.ndarray, weights: Arrays) -> np.ndarray:
    return np.asarray((x - weights["centre"]) @ weights["slopes"] + weights["mean"])


def _logits(x: np.ndarray, weights: Arrays) -> np.ndarray:
    """[rows, species], and last for a new one."""
    along = (x - weights["centre"]) @ weights["axes"]
    return np.asarray(np.hstack([along, along**2, np.ones_like(along[:, :1])]) @ weights["terms"].T)


def _mixed(
    x: np.ndarray, logits: np.ndarray, weights: Arrays, temperature: float, novelty: float
) -> np.ndarray:
    logits = logits / temperature
    logits[:, -1] += novelty
    chances = np.exp((logits - logits.max(axis=1, keepdims=True)).clip(-30))
    summed = chances[:, :-1] @ weights["labels"] + chances[:, -1:] * _ridge(x, weights)
    return np.asarray(summed / chances.sum(axis=1, keepdims=True))
