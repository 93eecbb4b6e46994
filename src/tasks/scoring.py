"""A competition's metric with its settings: one of ours, or a function in the user's own file."""

import hashlib
import inspect
import runpy
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, Self

import numpy as np

from ..data.tables import find_name
from ..metrics import METRICS, Answers, family
from ..workspace.errors import InputError, suggest

OWN_ANSWERS: tuple[Answers, ...] = ("numbers", "labels", "probabilities", "strings")


@dataclass(frozen=True)
class Scoring:
    name: str
    answers: Answers
    higher_is_better: bool
    average: str = "macro"
    weights: list[float] | None = None  # of the outputs
    digest: str | None = None  # of the user's file, so that what was fitted to it goes stale

    @classmethod
    def named(cls, name: str, average: str = "macro") -> Self:
        if name.endswith(".py"):
            answers, digest = _own_answers(name), hashlib.sha256(Path(name).read_bytes())
            return cls(name, answers, True, digest=digest.hexdigest())
        if family(name) not in METRICS or name.casefold().endswith("@k"):
            names = [each.replace("@K", "@3") for each in METRICS]
            raise InputError(f"There is no metric '{name}'. {suggest(name, names)}")
        metric = METRICS[family(name)]
        if average not in (averages := ("macro", *metric.averages)):
            raise InputError(
                f"{name} has no `average` '{average}'. {suggest(average, {*averages})}"
            )
        return cls(name, metric.answers, metric.higher_is_better, average)

    @property
    def own(self) -> bool:
        return self.digest is not None

    @property
    def guesses(self) -> int:
        """How many classes a ranking holds."""
        return int(self.name.partition("@")[2]) if self.answers == "rankings" else 1

    def over(self, outputs: list[str], weights: dict[str, float]) -> Self:
        """For these targets or classes. Those that `weights` does not name weigh 1."""
        if self.average == "binary" and len(outputs) != 2:
            raise InputError(f"`average: binary` needs two classes, not {len(outputs)}. Use macro.")
        if not weights:
            return self
        if self.own or not METRICS[family(self.name)].averages:
            raise InputError(f"{self.name} takes no `weights`. Delete them.")
        if self.answers != "numbers" and self.average != "macro":
            raise InputError("`weights` of classes need `average: macro`. Change either.")
        for name in weights:
            if find_name(name, outputs) is None:
                raise InputError(f"`weights`: '{name}' is not predicted. {suggest(name, outputs)}")
        named = {find_name(name, outputs): weight for name, weight in weights.items()}
        return replace(self, weights=[named.get(name, 1.0) for name in outputs])

    def directed(self, truth: np.ndarray, outputs: list[str]) -> Self:
        """The user's function shows which way is up, when right answers are shuffled."""
        if not self.own:
            return self
        right = truth
        if self.answers == "probabilities":
            flags = truth if truth.ndim == 2 else truth[:, None] == np.arange(len(outputs))
            right = 0.9 * flags + 0.1 / (2 if truth.ndim == 2 else len(outputs))
        shuffled = np.random.default_rng(0).permutation(right)
        best, worse = (self.score(truth, each, outputs) for each in (right, shuffled))
        if not (best < worse or best > worse):
            raise InputError(
                f"{self.name} scores right answers {best} and shuffled ones {worse}. "
                "Make it tell them apart."
            )
        return replace(self, higher_is_better=best > worse)

    def score(self, truth: np.ndarray, answers: np.ndarray, outputs: list[str]) -> float:
        if self.own:
            with _blamed_on(self.name):
                return float(_own_function(self.name)(*self._plain(truth, answers, outputs)))
        metric = METRICS[family(self.name)]
        settings = (self.average, self.weights) if metric.averages else ()
        return metric.score(truth, answers, *settings)

    def _plain(self, truth: np.ndarray, answers: np.ndarray, outputs: list[str]) -> list[Any]:
        """Copies, in the shapes that scikit-learn's scorers take."""
        if self.answers == "labels" and truth.ndim == 1:
            whole = all(name.isdecimal() and name == str(int(name)) for name in outputs)
            names = np.array(outputs).astype(int if whole else object)
            return [names[truth], names[answers]]
        if truth.ndim == 1 and answers.shape[1:] == (2,):
            answers = answers[:, 1]
        elif truth.shape[1:] == (1,):
            truth, answers = truth[:, 0], answers[:, 0]
        return [truth.copy(), answers.copy()]


@cache
def _own_function(path: str) -> Callable[..., float]:
    if not Path(path).is_file():
        raise InputError(f"The metric's file {path} does not exist. Put it back, or mend `metric`.")
    with _blamed_on(path):
        function: Callable[..., float] | None = runpy.run_path(path).get("score")
    if not callable(function):
        raise InputError(f"{path} has no function `score`. Add `def score(truth, numbers)`.")
    return function


def _own_answers(path: str) -> Answers:
    second = list(inspect.signature(_own_function(path)).parameters)[1:2]
    for answers in OWN_ANSWERS:
        if second == [answers]:
            return answers
    raise InputError(
        f"{path}: the second parameter of `score` says what it is given. "
        f"Name it one of: {', '.join(OWN_ANSWERS)}."
    )


@contextmanager
def _blamed_on(path: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        line = "".join([f", line {each.lineno}" for each in frames if each.filename == path][-1:])
        raise InputError(
            f"{path}{line}: {type(error).__name__}: {error}. Mend `score` to return one number."
        ) from None
