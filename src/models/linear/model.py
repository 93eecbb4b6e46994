"""torch is slow to import, and only learning needs it."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ...data.rows import Rows
from ...tasks import VectorTask
from ..shared.base import BaseModel, Lesson
from ..shared.penalty import best_penalty, inner_folds
from . import Settings

if TYPE_CHECKING:
    from torch import Tensor


class Model(BaseModel[Settings]):
    task: VectorTask

    def learn(self, lesson: Lesson) -> None:
        import torch

        x, codes = torch.from_numpy(self.features(lesson.rows)), torch.from_numpy(lesson.codes)
        held = torch.from_numpy(inner_folds(lesson.groups)[0])

        def error(penalty: float) -> float:
            slopes, bias = self._solve(x[~held], codes[~held], penalty)
            return self.task.loss(x[held] @ slopes + bias, codes[held], 0).item()

        slopes, bias = self._solve(x, codes, self.settings.penalty or best_penalty(error))
        self.weights = {"slopes": slopes.numpy(), "bias": bias.numpy()}

    def outputs(self, rows: Rows) -> np.ndarray:
        return np.asarray(self.features(rows) @ self.weights["slopes"] + self.weights["bias"])

    def _solve(self, x: Tensor, codes: Tensor, penalty: float) -> tuple[Tensor, Tensor]:
        import torch

        slopes = torch.zeros(x.shape[1], codes.shape[1], requires_grad=True)
        # The bias moves in small units, to be about as steep as the slopes, which L-BFGS needs.
        shift = torch.zeros(codes.shape[1], requires_grad=True)
        start = torch.from_numpy(self.task.link(codes.mean(dim=0).numpy()))
        optimizer = torch.optim.LBFGS(
            [slopes, shift], max_iter=40, history_size=8, line_search_fn="strong_wolfe"
        )

        def objective() -> Tensor:
            optimizer.zero_grad()
            loss = len(x) * self.task.loss(x @ slopes + start + 0.2 * shift, codes, 0)
            loss = loss + penalty * slopes.square().sum() / 2
            loss.backward()
            return loss

        optimizer.step(objective)
        return slopes.detach(), start + 0.2 * shift.detach()
