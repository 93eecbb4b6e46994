"""Cached decoding of 200 tokens, beside decoding the whole prefix again at each step.

python benchmarks/decoding.py
"""

import timeit

import torch
from medalist.sequences.search import search
from medalist.sequences.transformer import Shape, TransformerDecoder
from medalist.tasks.vocabulary import END, START
from medalist.training.device import hardware

ROWS, TOKENS = 16, 200


def main() -> None:
    decoder = TransformerDecoder([False] * 40, Shape(192, 2, 4, 512, 0, True)).eval()
    memory, present = torch.randn(ROWS, 99, 192), torch.ones(ROWS, 99, dtype=torch.bool)

    def cached() -> None:
        search(decoder, decoder.start(memory, present), TOKENS)

    def whole_prefix() -> None:
        tokens, state = torch.full((ROWS, 1), START), decoder.start(memory, present)
        for _ in range(TOKENS):
            logits = decoder(tokens, type(state)(state.shared, state.own))
            tokens = torch.cat([tokens, logits[:, -1:].argmax(dim=-1)], dim=1)

    with torch.no_grad(), hardware().autocast():
        decoder.out.bias[END] = -100  # so that no row ends early
        fast, slow = (min(timeit.repeat(f, number=1, repeat=3)) for f in (cached, whole_prefix))
    print(f"cached {fast:.2f} s, whole prefix {slow:.2f} s: {slow / fast:.1f} times the speed")


if __name__ == "__main__":
    main()
