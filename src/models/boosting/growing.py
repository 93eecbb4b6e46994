"""Growing trees with LightGBM, in stretches that a stopped run can go on from."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import numpy as np

from ...tasks import VectorTask
from ...workspace.checkpoints import Arrays
from ..shared.base import Lesson
from . import Settings

STRETCH = 10**10  # cells that the trees of a stretch look at: half a minute's work at most


@dataclass(frozen=True)
class Grower:
    settings: Settings
    task: VectorTask
    lesson: Lesson
    x: np.ndarray
    start: np.ndarray

    def best_rounds(self, held: np.ndarray, patience: int) -> int:
        """For the rows that are `held` out."""
        *_, last = self._stretches("trial", self.settings.rounds, held, patience)
        return int(last["errors"].argmin()) + 1

    def trees(self, rounds: int) -> list[dict[str, Any]]:
        stretches = self._stretches("trees", rounds, np.zeros(len(self.x), dtype=bool), 0)
        return [tree for stretch in stretches for tree in stretch["trees"]]

    def _stretches(
        self, name: str, rounds: int, held: np.ndarray, patience: int
    ) -> Iterator[Arrays]:
        """Each holds its own trees, and the outputs and held-out errors of all so far."""
        import lightgbm

        x, codes, derivatives = self.x, self.lesson.codes, self.task.derivatives
        length = max(STRETCH // (len(x) * (x.shape[1] + 50) * codes.shape[1]), 1)
        taught, checked = codes[~held], codes[held]

        @cache
        def datasets() -> tuple[Any, Any]:
            dataset = partial(lightgbm.Dataset, params=self._options(0))
            known = dataset(x[~held], np.zeros(len(taught)))
            return known, dataset(x[held], np.zeros(len(checked)), reference=known)

        def unfinished(errors: list[float]) -> bool:
            return not errors or len(errors) - 1 - int(np.argmin(errors)) < patience

        def grow(done: int, before: Arrays) -> Arrays:
            outputs, errors = before["outputs"], before["errors"].tolist()
            ours, theirs = outputs[~held], outputs[held]

            def objective(new: np.ndarray, _: Any) -> list[np.ndarray]:
                both = derivatives(new.reshape(taught.shape) + ours, taught)
                return [each.reshape(new.shape) for each in both]

            def error(new: np.ndarray, _: Any) -> tuple[str, float, bool]:
                slopes = derivatives(new.reshape(checked.shape) + theirs, checked)[0]
                return "error", float((slopes**2).mean()), False

            booster: Any = lightgbm.Booster(self._options(done), datasets()[0])
            if patience:
                booster.add_valid(datasets()[1], "held")
            for _ in range(min(length, rounds - done)):
                booster.update(fobj=objective)
                errors += [each[2] for each in booster.eval_valid(error)]
                if not unfinished(errors):
                    break
            if done + length < rounds and unfinished(errors):
                outputs = outputs + booster.predict(x, raw_score=True).reshape(outputs.shape)
            found = [] if patience else booster.dump_model()["tree_info"]
            trees = np.array([tree["tree_structure"] for tree in found], dtype=object)
            return {"trees": trees, "outputs": outputs, "errors": np.array(errors)}

        state = {"outputs": np.zeros(codes.shape) + self.start, "errors": np.zeros(0)}
        for done in range(0, rounds, length):
            if unfinished(state["errors"].tolist()):
                make = partial(grow, done, state)
                alone = length >= rounds  # then the fold is kept a moment later
                state = make() if alone else self.lesson.checkpoint.once(f"{name}{done}", make)
                yield state

    def _options(self, done: int) -> dict[str, Any]:
        settings = self.settings
        return {
            "objective": "none",
            "metric": "None",
            "num_class": self.lesson.codes.shape[1],
            "learning_rate": settings.rate,
            "num_leaves": settings.leaves,
            "min_data_in_leaf": settings.leaf_rows,
            "feature_fraction": settings.feature_share,
            "extra_trees": settings.random_splits,
            "lambda_l2": 1,
            "max_bin": 63 if settings.random_splits else 255,
            "feature_pre_filter": False,
            "seed": (self.lesson.seed + done) % 2**31,
            "data_random_seed": self.lesson.seed % 2**31,
            "deterministic": True,
            "force_col_wise": True,
            "verbose": -1,
        }
