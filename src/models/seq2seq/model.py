import numpy as np
import torch

from ...data.rows import Rows, select
from ...sequences.transformer import TextEncoder, TransformerDecoder
from ...tasks.vocabulary import PAD, Vocabulary
from ...workspace.checkpoints import Arrays
from ..shared.base import Lesson
from ..shared.network import Inputs
from ..shared.writer import Writer, WriterModel, trimmed
from . import Settings


class Model(WriterModel[Settings]):
    def fit_scaler(self, rows: Rows, codes: np.ndarray) -> Arrays:
        return {"vocabulary": Vocabulary.learn(self._texts(rows), self.settings.tokens).stored()}

    def build(self, pretrained: bool) -> Writer:
        source = Vocabulary.restore(self.scaler["vocabulary"])
        encoder = TextEncoder(source.breaks(), self.shape)
        return Writer(encoder, TransformerDecoder(self.vocabulary.breaks(), self.shape))

    def inputs(self, rows: Rows, seed: int = 0) -> Inputs:
        source = Vocabulary.restore(self.scaler["vocabulary"])
        tokens = torch.from_numpy(source.encode(self._texts(rows)))
        return lambda numbers, epoch: [trimmed(tokens[numbers])]

    def lengths(self, lesson: Lesson) -> np.ndarray:
        read = [len(text) for text in self._texts(lesson.rows)]
        return np.asarray((lesson.codes != PAD).sum(axis=1) + read)

    def _texts(self, rows: Rows) -> list[str]:
        blocks = select(list(rows.columns.columns), self.settings.columns)
        cells = rows.columns[[name for block in blocks for name in block]]
        return ["\t".join(row) for row in cells.to_numpy()]
