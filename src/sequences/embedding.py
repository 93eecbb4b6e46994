"""Tokens as vectors that say what each token is and where it stands."""

import torch
from torch import Tensor, nn

from ..tasks.vocabulary import PAD

PLACES = 48  # words, and tokens in a word, that are told apart


def sinusoids(positions: Tensor, width: int) -> Tensor:
    """[..., width]"""
    rates = 10_000 ** -(torch.arange(0, width, 2, device=positions.device) / width)
    angles = positions[..., None] * rates
    return torch.stack([angles.sin(), angles.cos()], dim=-1).flatten(-2)[..., :width]


class Hints(nn.Module):
    """What lies before a token: its two neighbours, how many words, and how much of its own word.

    A Transformer can work these out, but takes most of a short run to learn how.
    """

    def __init__(self, breaks: list[bool], width: int) -> None:
        super().__init__()
        self.breaks: Tensor
        self.register_buffer("breaks", torch.tensor(breaks), persistent=False)
        sizes = (len(breaks), len(breaks), PLACES, PLACES, 4 * PLACES)
        self.tables = nn.ModuleList(nn.Embedding(size, width) for size in sizes)
        for table in self.tables.parameters():
            nn.init.normal_(table, std=0.4)

    def forward(self, tokens: Tensor, first: int = 0) -> Tensor:
        """[N, T - first, W]. Padding may come before the tokens or after them."""
        place, is_break = (tokens != PAD).cumsum(dim=1), self.breaks[tokens]
        in_word = place - (place * is_break).cummax(dim=1).values
        earlier = nn.functional.pad(tokens, (2, 0), value=PAD)
        facts = earlier[:, 1:-1], earlier[:, :-2], is_break.cumsum(dim=1), in_word, place
        vectors = [
            table(fact[:, first:].clamp(max=len(weight) - 1))
            for table, weight, fact in zip(
                self.tables, self.tables.parameters(), facts, strict=True
            )
        ]
        return sum(vectors[1:], vectors[0])


class Embedding(nn.Module):
    def __init__(self, breaks: list[bool], width: int, hints: bool) -> None:
        super().__init__()
        self.table = nn.Embedding(len(breaks), width)
        self.hints = Hints(breaks, width) if hints else None

    def forward(self, tokens: Tensor, first: int = 0) -> Tensor:
        """The vectors of the tokens from `first` on: [N, T - first, W]."""
        x: Tensor = self.table(tokens[:, first:])
        x = x + sinusoids(torch.arange(first, tokens.shape[1], device=x.device), x.shape[2])
        return x if self.hints is None else x + self.hints(tokens, first)
