"""The decoding of every sequence model: greedy, beam search or sampling, on cached state."""

import torch
from torch import Tensor

from ..tasks.vocabulary import END, PAD, START, UNKNOWN
from .decoder import Decoder, State


def search(
    decoder: Decoder, state: State, limit: int, width: int = 1, seed: int | None = None
) -> tuple[Tensor, Tensor]:
    """`width` hypotheses for each row: tokens, [R, width, limit], and log chances, [R, width].

    They are those of a beam search, best first, or random samples if there is a `seed`.
    """
    count, device = len(state.shared[0]), state.shared[0].device
    state = State(state.shared, [each.repeat_interleave(width, dim=0) for each in state.own])
    written = torch.full((count, width, limit), PAD, device=device)
    totals = torch.zeros(count, width, device=device)
    if seed is None:
        totals[:, 1:] = -torch.inf  # all beams begin alike, so only one may branch
    random = torch.Generator().manual_seed(seed or 0)
    live = torch.arange(count, device=device)  # the rows that are still being written
    last = torch.full((count, width), START, device=device)

    for step in range(limit):
        logits = decoder(last.view(-1, 1), state).view(len(live), width, -1).float()
        logits[..., [PAD, START, UNKNOWN]] = -torch.inf
        # A finished hypothesis goes on with padding, at no cost.
        done = (last == END) | (last == PAD)
        chances = logits.log_softmax(dim=-1).masked_fill(done[..., None], -torch.inf)
        chances[..., PAD].masked_fill_(done, 0)
        options = totals[live, :, None] + chances  # [R, width, V]
        hypotheses = torch.arange(len(live) * width, device=device).view(-1, width)

        if seed is None:
            totals[live], chosen = options.flatten(1).topk(width)
            parents, last = chosen // options.shape[2], chosen % options.shape[2]
            hypotheses = hypotheses.gather(1, parents)
            written[live] = written[live[:, None], parents]
        else:
            # Gumbel noise. All rows get the same, so that none depends on its company.
            noise = -torch.empty(options.shape[1:]).exponential_(generator=random).log()
            last = (chances + noise.to(device)).argmax(dim=-1)
            totals[live] = options.gather(2, last[..., None])[..., 0]
        written[live, :, step] = last

        last = last.masked_fill(totals[live].isinf(), PAD)  # more beams than there are strings
        going = ((last != END) & (last != PAD)).any(dim=1)
        if not going.any():
            break
        if not going.all():
            live, last, state.shared = live[going], last[going], [s[going] for s in state.shared]
        if not going.all() or (seed is None and width > 1):
            state.own = [each[hypotheses[going].flatten()] for each in state.own]
    return written, totals
