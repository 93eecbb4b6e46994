from typing import Any

import numpy as np
import pandas as pd
import torch
from torch import Tensor, nn

from ...backbones.create import create_backbone
from ...data.rows import Rows
from ...sequences.gru import AttentionGru
from ...sequences.transformer import TransformerDecoder
from ...tasks.sequence import are_molecules
from ...tasks.vocabulary import PAD
from ...training.course import Layers, Loss
from ...workspace.errors import InputError, some
from ..shared.base import Lesson, Watch
from ..shared.network import Inputs
from ..shared.writer import Writer, WriterModel
from . import NO_AUGMENT, Settings
from .encoder import GridEncoder
from .exhibits import attention_gallery


class Model(WriterModel[Settings]):
    scale = 1.0  # the share of its size that an image is read at

    def lesson(
        self,
        rows: Rows,
        labels: np.ndarray,
        groups: np.ndarray | None,
        seed: int,
        watch: Watch = lambda *_: None,
    ) -> Lesson:
        if self.settings.target == "label":
            return super().lesson(rows, labels, groups, seed, watch)
        readable, converted = _as_smiles(rows.ids, labels)
        lesson = super().lesson(rows.take(readable), converted, None, seed, watch)
        # The answer for a row with no valid candidate has to be an InChI too.
        self.coding["typical"] = self.task.coding(labels[readable], "characters")["typical"]
        return lesson

    def build(self, pretrained: bool) -> Writer:
        s, vocabulary = self.settings, self.vocabulary
        options = {"features_only": True, "out_indices": (s.stage,), "in_chans": 1 if s.grey else 3}
        backbone, preprocessing = create_backbone(
            s.backbone, s.size, pretrained and s.pretrained, **options
        )
        self.preprocessing = preprocessing.in_grey() if s.grey else preprocessing
        encoder = GridEncoder(backbone, s.width if s.decoder == "transformer" else None)
        network = Writer(
            encoder,
            TransformerDecoder(vocabulary.breaks(), self.shape)
            if s.decoder == "transformer"
            else AttentionGru(
                len(vocabulary), encoder.width, s.width, s.depth, s.dropout, s.output_dropout
            ),
        )
        if s.counting:
            network.counter = nn.Linear(encoder.width, len(vocabulary))
        return network

    def layers(self) -> Layers:
        named = list(self.network.named_parameters())
        return [[p for n, p in named if ("backbone" in n) == below] for below in (True, False)]

    def inputs(self, rows: Rows, seed: int = 0) -> Inputs:
        s, images, scale = self.settings, rows.pictures, self.scale

        def batch(numbers: np.ndarray, epoch: int | None) -> list[Tensor]:
            pixels = [images.fitted(row, s.size, s.zoom, scale, s.grey) for row in numbers]
            if epoch is not None and s.augment != NO_AUGMENT:
                from ...training.augment import augmented  # slow to import; only training needs it

                pixels = augmented(pixels, [(seed, epoch, n) for n in numbers], s.size, s.augment)
            return [torch.from_numpy(np.stack(pixels))]

        return batch

    def ready(self, batch: list[Tensor]) -> list[Tensor]:
        return [self.preprocessing.normalised(batch[0]), *batch[1:]]

    @property
    def part(self) -> int:
        return min(super().part, 32 * self.hardware.scaled(8))

    def loss(self, lesson: Lesson) -> Loss:
        size, device = len(self.vocabulary), self.hardware.device

        def counts(codes: Tensor) -> Tensor:
            zeros = torch.zeros(len(codes), size, device=device)
            return zeros.scatter_add(1, codes.long(), torch.ones_like(codes, dtype=torch.float))

        sample = torch.from_numpy(lesson.codes[:: len(lesson.codes) // 5000 + 1]).to(device)
        spread, mean = torch.std_mean(counts(sample), dim=0, correction=0)

        def loss(batch: list[Tensor], step: int, steps: int) -> Tensor:
            pixels, codes = batch
            memory, present = self.network.encoder(pixels)
            # Rows are grouped by length only after the encoder. In a batch of like labels, its
            # batch norms would cancel just what those have in common.
            lengths = (codes != PAD).sum(dim=1)
            total = torch.zeros((), device=device)
            for rows in lengths.argsort(stable=True).chunk(2):
                written = self.writing_loss(
                    (memory[rows], present[rows]), codes[rows], step / steps
                )
                total = total + written * lengths[rows].sum() / lengths.sum()
            if not self.settings.counting:
                return total
            gist = memory[:, 0] if self.settings.decoder == "transformer" else memory.mean(dim=1)
            guessed = self.network.get_submodule("counter")(gist).float()
            miss = nn.functional.smooth_l1_loss(guessed, (counts(codes) - mean) / (spread + 0.2))
            return total + self.settings.counting * miss

        return loss

    def outputs(self, rows: Rows) -> np.ndarray:
        views = []
        for scale in self.settings.scales:
            self.scale = scale
            views.append(super().outputs(rows))
        self.scale = 1.0
        found: np.ndarray = sum(views[1:], views[0])  # joins each row's lists
        if self.settings.target == "smiles":
            from ...chem.molecules import inchis

            texts = sorted({text for pairs in found for text, _ in pairs})
            inchi = dict(zip(texts, inchis(texts), strict=True))
            for pairs in found:
                pairs[:] = [(inchi[text], weight) for text, weight in pairs]
        return found

    def exhibits(self, train: Rows, unseen: Rows) -> dict[str, Any]:
        shown, one = super().exhibits(train, unseen), unseen.take(np.arange(1))
        about = self.vocabulary, int(self.coding["limit"][0]), one.ids[0]
        shown["galleries"] += self.in_batches(
            one, lambda pixels: attention_gallery(self.network, pixels, *about)
        )
        return shown


def _as_smiles(ids: list[str], labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The numbers of the rows whose label is a molecule, and those labels as SMILES."""
    from ...chem.molecules import smiles

    converted = pd.Series(smiles(labels.tolist()), index=ids, dtype=object)
    if not are_molecules(labels) or converted.isna().all():
        raise InputError("params.yaml: `target: smiles` needs InChIs. Set `target: label`.")
    if unread := some(converted.index[converted.isna()]):
        print(f"RDKit cannot read the label of {unread}, which this model does not train on.")
    return np.flatnonzero(converted.notna()), converted.dropna().to_numpy()
