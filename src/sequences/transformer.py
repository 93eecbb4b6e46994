"""Vaswani et al., "Attention Is All You Need" (2017), arXiv:1706.03762, with norms first.

Shapes: R rows, N hypotheses, T tokens, S places attended to, W the width, H heads.
"""

from dataclasses import dataclass
from typing import cast

import torch
from torch import Tensor, nn

from ..tasks.vocabulary import PAD
from .decoder import Decoder, State
from .embedding import Embedding, Hints


@dataclass(frozen=True)
class Shape:
    width: int
    depth: int
    heads: int
    feed_forward: int
    dropout: float
    hints: bool


class Attention(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.heads = shape.heads
        self.query = nn.Linear(shape.width, shape.width)
        self.key_value = nn.Linear(shape.width, 2 * shape.width)
        self.out = nn.Linear(shape.width, shape.width)

    def offer(self, x: Tensor) -> Tensor:
        """Keys and values, which is what can be cached: [N, 2, H, S, W / H]."""
        both: Tensor = self.key_value(x).unflatten(2, (2, self.heads, -1))
        return both.permute(0, 2, 3, 1, 4).contiguous()

    def forward(self, x: Tensor, offered: Tensor, allowed: Tensor | None) -> Tensor:
        keys, values = offered.unbind(dim=1)
        # On a CPU the fused kernel is the slower, but for a lone asker or very many places.
        if x.device.type == "cpu" and len(x) * x.shape[1] > len(keys) and keys.shape[2] <= 400:
            mixed = self.shares(x, keys, allowed) @ values
        else:
            queries = self._queries(x, keys)
            mixed = nn.functional.scaled_dot_product_attention(queries, keys, values, allowed)
        out: Tensor = self.out(mixed.transpose(1, 2).reshape(x.shape))
        return out

    def shares(self, x: Tensor, keys: Tensor, allowed: Tensor | None) -> Tensor:
        """How much each asker takes from each place: [len(keys), H, askers, S]."""
        interest = self._queries(x, keys) * keys.shape[3] ** -0.5 @ keys.mT
        if allowed is not None:
            interest = interest + torch.where(allowed, 0, -torch.inf).to(interest.dtype)
        return interest.softmax(dim=-1)

    def _queries(self, x: Tensor, keys: Tensor) -> Tensor:
        """Hypotheses that share a row's keys ask together: [len(keys), H, askers, W / H]."""
        queries: Tensor = self.query(x).view(len(keys), -1, self.heads, keys.shape[3])
        return queries.transpose(1, 2)


class Block(nn.Module):
    """Tokens look at each other, then in a decoder at the input, and then each thinks alone."""

    def __init__(self, shape: Shape, reads: bool) -> None:
        super().__init__()
        self.norms = nn.ModuleList(nn.LayerNorm(shape.width) for _ in range(2 + reads))
        self.among = Attention(shape)
        if reads:
            self.across = Attention(shape)
        self.widen = nn.Linear(shape.width, shape.feed_forward)
        self.narrow = nn.Linear(shape.feed_forward, shape.width)
        self.drop = nn.Dropout(shape.dropout)

    def forward(
        self,
        x: Tensor,
        allowed: Tensor | None,
        cache: Tensor | None = None,
        first: int = 0,
        memory: tuple[Tensor, Tensor] | None = None,
    ) -> tuple[Tensor, Tensor]:
        """The new `x`, and the `cache` of `first` tokens' keys and values with those of `x`."""
        normed = self.norms[0](x)
        offered = self.among.offer(normed)
        cache = _appended(cache, first, offered) if cache is not None and first else offered
        x = x + self.drop(self.among(normed, cache[:, :, :, : first + x.shape[1]], allowed))
        if memory is not None:
            x = x + self.drop(self.across(self.norms[1](x), *memory))
        return x + self.drop(self.narrow(self.widen(self.norms[-1](x)).relu())), cache


def _appended(cache: Tensor, used: int, more: Tensor) -> Tensor:
    """The cache grows by leaps, as copying it at each token would cost more than reading it."""
    end = used + more.shape[3]
    if more.requires_grad:  # autograd needs the old one as it was
        return torch.cat([cache, more], dim=3)
    if end > cache.shape[3]:
        cache = nn.functional.pad(cache, (0, 0, 0, end - cache.shape[3] + 16))
    cache[:, :, :, used:end] = more
    return cache


class TextEncoder(nn.Module):
    def __init__(self, breaks: list[bool], shape: Shape) -> None:
        super().__init__()
        self.embed = Embedding(breaks, shape.width, shape.hints)
        self.backwards = Hints(breaks, shape.width) if shape.hints else None
        self.blocks = nn.ModuleList(Block(shape, reads=False) for _ in range(shape.depth))
        self.norm = nn.LayerNorm(shape.width)

    def forward(self, tokens: Tensor) -> tuple[Tensor, Tensor]:
        x, present = self.embed(tokens), tokens != PAD
        if self.backwards is not None:
            x = x + self.backwards(tokens.flip(1)).flip(1)
        for block in self.blocks:
            x, _ = block(x, present[:, None, None])
        return self.norm(x), present


class TransformerDecoder(Decoder):
    def __init__(self, breaks: list[bool], shape: Shape) -> None:
        super().__init__()
        self.embed = Embedding(breaks, shape.width, shape.hints)
        self.blocks = nn.ModuleList(Block(shape, reads=True) for _ in range(shape.depth))
        self.norm = nn.LayerNorm(shape.width)
        self.out = nn.Linear(shape.width, len(breaks))

    def start(self, memory: Tensor, present: Tensor) -> State:
        offered = [cast(Block, block).across.offer(memory) for block in self.blocks]
        no_tokens = memory.new_zeros(len(memory), 0, dtype=torch.long)
        no_past = [each[:, :, :, :0] for each in offered]
        return State([present[:, None, None], memory[:, :1], *offered], [no_tokens, *no_past])

    def forward(self, tokens: Tensor, state: State) -> Tensor:
        (present, gist, *memories), (before, *pasts) = state.shared, state.own
        first, count = before.shape[1], tokens.shape[1]
        state.own = [torch.cat([before, tokens], dim=1)]
        # The input's first place sums it up. It reaches each token before attention is learned.
        x = self.embed(state.own[0], first) + gist.repeat_interleave(
            len(tokens) // len(gist), dim=0
        )
        causal = x.new_ones(count, first + count).tril(first).bool() if count > 1 else None
        for block, past, memory in zip(self.blocks, pasts, memories, strict=True):
            x, offered = block(x, causal, past, first, (memory, present))
            state.own.append(offered)
        logits: Tensor = self.out(self.norm(x))
        return logits
