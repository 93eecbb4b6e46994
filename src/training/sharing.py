"""Keeping the processes' copies of a network alike.

torch's DistributedDataParallel would want every loss to come from one call of `forward`.
"""

import torch
from torch import Tensor, nn

from ..workspace import ranks


def add_up(weights: list[nn.Parameter], extra: Tensor) -> Tensor:
    """Sum the gradients over the processes, in one exchange with `extra`, whose sum is returned."""
    from accelerate.utils import reduce

    gradients = [torch.zeros_like(p) if p.grad is None else p.grad for p in weights]
    used = extra.new_tensor([p.grad is not None for p in weights])
    parts = [extra, used, *(gradient.flatten() for gradient in gradients)]
    summed = reduce(torch.cat(parts).to(ranks.group().device), "sum").to(extra.device)
    extra, used, *sums = summed.split([len(part) for part in parts])
    for weight, gradient, total, count in zip(weights, gradients, sums, used.tolist(), strict=True):
        weight.grad = gradient.copy_(total.view_as(gradient)) if count else None
    return extra


def agree(network: nn.Module) -> None:
    """Give every process the first one's batch statistics."""
    if ranks.COUNT > 1:
        buffers = list(network.buffers())
        for ours, theirs in zip(buffers, ranks.firsts([b.cpu() for b in buffers]), strict=True):
            ours.copy_(theirs)
