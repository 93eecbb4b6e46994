"""Muon (Jordan et al., 2024) for matrices and kernels, with AdamW for all else.

torch's own takes only two-dimensional weights. Steps are scaled to the size of AdamW's (Liu et
al., 2025), so that one `rate` serves both.
"""

from typing import Any

import torch
from torch import Tensor

NARROWEST = 16  # a thinner matrix gains nothing


class Muon(torch.optim.AdamW):
    def __init__(self, groups: list[dict[str, Any]], momentum: float, dtype: torch.dtype) -> None:
        super().__init__(groups, betas=(momentum, 0.999), fused=True)
        self.dtype = dtype
        self._step_supports_amp_scaling = False  # so that gradients arrive unscaled

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        for group in self.param_groups:
            for weight in group["params"]:
                if weight.grad is None or weight.ndim < 2:
                    continue
                gradient = weight.grad.flatten(1)
                if min(gradient.shape) >= NARROWEST:
                    mean = self.state[weight].setdefault("mean", torch.zeros_like(gradient))
                    mean.lerp_(gradient, 1 - group["betas"][0])
                    update = orthogonal(gradient.lerp(mean, group["betas"][0]), self.dtype)
                    weight.mul_(1 - group["lr"] * group["weight_decay"])
                    size = 0.2 * max(gradient.shape) ** 0.5 * group["lr"]
                    weight.sub_(update.reshape_as(weight), alpha=size)
                    weight.grad = None  # AdamW passes over it
        super().step()


def orthogonal(matrix: Tensor, dtype: torch.dtype) -> Tensor:
    """With its singular values all moved near 1, by five Newton-Schulz steps."""
    if len(matrix) > matrix.shape[1]:
        return orthogonal(matrix.T, dtype).T
    x = (matrix / (matrix.norm() + 1e-12)).to(dtype)
    for _ in range(5):
        gram = x @ x.T
        x = x.addmm(gram.addmm(gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445)
    return x
