"""Recipe 2's decoder. The attention is from Bahdanau et al. (2015), arXiv:1409.0473."""

import torch
from torch import Tensor, nn

from .decoder import Decoder, State


class AttentionGru(Decoder):
    def __init__(
        self, tokens: int, seen: int, width: int, depth: int, dropout: float, output_dropout: float
    ) -> None:
        super().__init__()
        self.first = nn.Linear(seen, depth * width)
        self.embed = nn.Embedding(tokens, width)
        self.key = nn.Linear(seen, width)
        self.query = nn.Linear(width, width)
        self.interest = nn.Linear(width, 1, bias=False)
        self.softmax = nn.Softmax(dim=-1)
        self.gru = nn.GRU(width + seen, width, depth, dropout=dropout * (depth > 1))
        self.drop = nn.Dropout(output_dropout)
        self.out = nn.Linear(width, tokens)
        self.out.weight = self.embed.weight
        nn.init.normal_(self.embed.weight, std=width**-0.5)

    def start(self, memory: Tensor, present: Tensor) -> State:
        mean = (memory * present[..., None]).sum(dim=1) / present.sum(dim=1, keepdim=True)
        hidden = self.first(mean).unflatten(1, (self.gru.num_layers, -1))  # [R, layers, W]
        return State([memory, self.key(memory), present], [hidden.float()])

    def forward(self, tokens: Tensor, state: State) -> Tensor:
        memory, keys, present = state.shared
        hidden, outputs = state.own[0].transpose(0, 1).contiguous(), []
        for embedded in self.embed(tokens).unbind(dim=1):
            query = self.query(hidden[-1]).view(len(keys), -1, 1, keys.shape[2])
            interest = self.interest((keys[:, None] + query).tanh())[..., 0]  # [R, N / R, places]
            attention = self.softmax(interest.masked_fill(~present[:, None], -torch.inf))
            read = torch.cat([embedded, (attention @ memory).flatten(0, 1).float()], dim=1)
            with torch.autocast(read.device.type, enabled=False):  # its state sums small changes
                output, hidden = self.gru(read[None], hidden)
            outputs.append(output[0])
        state.own = [hidden.transpose(0, 1)]
        logits: Tensor = self.out(self.drop(torch.stack(outputs, dim=1)))
        return logits
