"""What a decoder promises. Shapes: R rows, N hypotheses in all, T tokens, W the width."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import torch
from torch import Tensor, nn


@dataclass
class State:
    """All that a decoder has worked out so far. A row's hypotheses are neighbours."""

    shared: list[Tensor]  # [R, ...]: of the input, which all hypotheses of a row read
    own: list[Tensor]  # [N, ...]: of the tokens written so far


class Decoder(nn.Module, ABC):
    @abstractmethod
    def start(self, memory: Tensor, present: Tensor) -> State:
        """From the encoder's [R, places, W], and [R, places] that are false on padding."""

    @abstractmethod
    def forward(self, tokens: Tensor, state: State) -> Tensor:
        """Read [N, T] more tokens into `state`. After each, the logits of the next: [N, T, V]."""

    def teach(self, tokens: Tensor, state: State, forcing: float) -> Tensor:
        """As `forward`, but each true token is read only with the chance `forcing`.

        Otherwise the decoder reads its own guess (Bengio et al., "Scheduled Sampling", 2015).
        """
        if forcing == 1:
            everything: Tensor = self(tokens, state)
            return everything
        logits = [self(tokens[:, :1], state)]
        for true in tokens[:, 1:].split(1, dim=1):
            forced = torch.rand(true.shape, device=true.device) < forcing
            logits.append(self(true.where(forced, logits[-1].argmax(dim=-1)), state))
        return torch.cat(logits, dim=1)
