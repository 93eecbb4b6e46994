"""A network that writes a string: an encoder of any input, and a decoder."""

import numpy as np
from torch import Tensor, nn

from ...data.rows import Rows
from ...sequences.decoder import Decoder
from ...sequences.search import search
from ...sequences.transformer import Shape
from ...tasks.vocabulary import PAD, Vocabulary
from ...training.course import Loss
from .base import Lesson
from .network import NetworkModel
from .settings import WriterSettings

Pairs = list[tuple[str, float]]  # one row's candidates and their weights


class Writer(nn.Module):
    def __init__(self, encoder: nn.Module, decoder: Decoder) -> None:
        super().__init__()
        self.encoder = encoder  # gives the decoder's `memory` and `present`
        self.decoder = decoder


class WriterModel[S: WriterSettings](NetworkModel[S]):
    network: Writer

    @property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary.restore(self.coding["vocabulary"])

    @property
    def shape(self) -> Shape:
        return Shape(**self.settings.model_dump(include=set(Shape.__annotations__)))

    @property
    def rows_at_once(self) -> int:  # type: ignore[override]
        return max(256 // max(self.settings.beams, self.settings.samples), 1)

    def terms(self, lesson: Lesson) -> np.ndarray:
        return np.asarray((lesson.codes[:, 1:] != PAD).sum(axis=1))

    def loss(self, lesson: Lesson) -> Loss:
        return lambda batch, step, steps: self.writing_loss(
            self.network.encoder(*batch[:-1]), batch[-1], step / steps
        )

    def writing_loss(self, seen: tuple[Tensor, Tensor], codes: Tensor, done: float) -> Tensor:
        settings, decoder, tokens = self.settings, self.network.decoder, trimmed(codes)
        forcing = np.interp(done, settings.forcing, (1, 0)) if settings.forcing else 1
        logits = decoder.teach(tokens[:, :-1], decoder.start(*seen), float(forcing))
        return self.task.loss(logits.float(), tokens[:, 1:], settings.label_smoothing)

    def outputs(self, rows: Rows) -> np.ndarray:
        """For each row, its candidates."""
        found = np.empty(len(rows), dtype=object)
        found[:] = [pairs for batch in self.in_batches(rows, self.write) for pairs in batch]
        return found

    def write(self, *inputs: Tensor) -> list[Pairs]:
        """Beams weigh what the network gives them, and samples stand in for all other strings."""
        settings, decoder, decode = self.settings, self.network.decoder, self.vocabulary.decode
        state, limit = decoder.start(*self.network.encoder(*inputs)), int(self.coding["limit"][0])
        tokens, totals = search(decoder, state, limit, settings.beams)
        chances = totals.double().exp() if settings.samples else totals.softmax(dim=1)
        beams = zip(tokens.tolist(), chances.tolist(), strict=True)
        found = [list(zip(map(decode, row), weights, strict=True)) for row, weights in beams]
        if settings.samples:
            tokens, _ = search(decoder, state, limit, settings.samples, settings.seed)
            for pairs, row in zip(found, tokens.tolist(), strict=True):
                known = dict(pairs)
                others = [text for text in map(decode, row) if text not in known]
                pairs += [(text, (1 - sum(known.values())) / len(others)) for text in others]
        return found


def trimmed(tokens: Tensor) -> Tensor:
    """Without the padding that every row of a batch has, but for a little on long rows.

    Kernels are compiled and kept for each shape, so few shapes save both time and memory.
    """
    longest = int((tokens != PAD).sum(dim=1).max())
    return tokens[:, : longest + -longest % (16 if longest > 64 else 1)].long()
