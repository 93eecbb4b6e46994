import json
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from ...chem.building import graph_inchis, molfiles
from ...chem.graph import Graph
from ...data.drawings import GRAPH
from ...data.rows import Rows
from ...data.thumbnails import thumbnail
from ...tasks.candidates import DOUBT
from ...tasks.vocabulary import packed, unpacked
from ...training.course import Course, Loss
from ...training.device import cpu
from ...training.workers import CAN_FORK, in_processes
from ...workspace.checkpoints import Arrays
from ...workspace.threads import WORKERS
from ..shared.base import Lesson
from ..shared.exhibits import gallery
from ..shared.features import chunks
from ..shared.network import Inputs, NetworkModel
from . import Settings
from .crops import crop
from .network import STRIDE, Reader, peaks
from .overlay import overlay
from .reading import PageReader, Reading
from .repair import NOTHING

PAGES = 8  # that a worker is given at once


class Model(NetworkModel[Settings]):
    network: Reader

    @property
    def names(self) -> list[str]:
        return [NOTHING, *unpacked(self.scaler["names"])]

    def fit_scaler(self, rows: Rows, codes: np.ndarray) -> Arrays:
        names = {name for text in rows.columns[GRAPH] for name in json.loads(text)["labels"]}
        return {"names": packed(sorted(names))}

    def build(self, pretrained: bool) -> Reader:
        return Reader(len(self.names), self.settings.width, self.settings.bond)

    def inputs(self, rows: Rows, seed: int = 0) -> Inputs:
        images, graphs = rows.pictures, rows.columns[GRAPH].tolist()
        numbers = {name: number for number, name in enumerate(self.names)}

        def batch(chosen: np.ndarray, epoch: int | None) -> list[Tensor]:
            crops = [
                crop(
                    images.open(row, mode="L"),
                    Graph(**json.loads(graphs[row])),
                    numbers,
                    self.settings,
                    np.random.default_rng([seed, epoch or 0, row]),
                )
                for row in chosen
            ]
            ink, heat, points, atoms, ends, kinds = zip(*crops, strict=True)
            owners = [np.repeat(range(len(crops)), [*map(len, each)]) for each in (atoms, kinds)]
            joined = map(np.concatenate, (points, atoms, ends, kinds))
            return [*map(torch.from_numpy, (np.stack(ink), np.stack(heat), *owners, *joined))]

        return batch

    def course(self, lesson: Lesson) -> Course:
        """The graphs are what it learns, and the strings play no part."""
        return super().course(replace(lesson, codes=np.zeros(len(lesson.rows))))

    def loss(self, lesson: Lesson) -> Loss:
        network, carbon = self.network, self.names.index("C") if "C" in self.names else -1

        def loss(batch: list[Tensor], step: int, steps: int) -> Tensor:
            ink, heat, atom_owners, pair_owners, points, atoms, ends, kinds, _ = batch
            features, logits = network(ink)
            # Its own false peaks teach it how far to believe a peak.
            owners, found = peaks(logits.detach(), 2 * len(points))
            x, y = (found / STRIDE).long().clamp(0, heat.shape[1] - 1).T
            false = (heat[owners, y, x] < 0.1).nonzero()[: len(points) // 8, 0]
            owners = torch.cat([atom_owners, owners[false]])
            found = torch.cat([points, found[false]])
            labels, hydrogens, turns = network.atoms(features, owners, found)

            lettered, count = atoms[:, 0] != carbon, len(points)
            wanted = torch.cat([atoms[:, 0], torch.zeros_like(false)])
            total = (
                binary_cross_entropy_with_logits(logits, heat, reduction="sum")
                + cross_entropy(labels, wanted, reduction="sum")
                + 0.5 * cross_entropy(hydrogens[:count], atoms[:, 1], reduction="sum")
                + 0.5 * cross_entropy(turns[:count][lettered], atoms[lettered, 2], reduction="sum")
                + cross_entropy(network.bonds(features, pair_owners, ends), kinds, reduction="sum")
            )
            return total / max(count, 1)

        return loss

    @property
    def part(self) -> int:
        return 512 * WORKERS

    def readings(self, rows: Rows) -> list[list[Reading]]:
        """A page to a core, even beside a GPU: most of the work is not the network's."""
        reader, images = PageReader(self.network.folded(), self.names, self.settings), rows.pictures

        def read(part: slice) -> list[list[Reading]]:
            with torch.inference_mode(), cpu().autocast():
                return [reader.read(images.open(row, mode="L")) for row in range(len(rows))[part]]

        parts = chunks(len(rows), PAGES)
        done = in_processes(read, parts) if CAN_FORK and len(parts) > 2 else map(read, parts)
        return [page for part in done for page in part]

    def outputs(self, rows: Rows) -> np.ndarray:
        """For each row, its readings' InChIs. They share the best confidence; the rest is doubt."""
        found, pages = np.empty(len(rows), dtype=object), self.readings(rows)
        inchis = iter(graph_inchis([each.graph for page in pages for each in page]))
        for row, page in enumerate(pages):
            named = [(text, each.confidence) for each in page if (text := next(inchis))]
            best = max((confidence for _, confidence in named), default=0)
            total = sum(confidence for _, confidence in named) or 1
            found[row] = [(text, c * best / total) for text, c in named] + [(DOUBT, 1 - best)]
        return found

    def try_out(self, train: Rows, unseen: Rows) -> None:
        self.in_batches(train.take(np.arange(1)), lambda ink, *_: self.network(ink))

    def exhibits(self, train: Rows, unseen: Rows) -> dict[str, Any]:
        shown = super().exhibits(train, unseen)
        pictures = [
            (thumbnail(overlay(unseen.pictures.open(row), page[0].graph), 420), unseen.ids[row])
            for row, page in enumerate(self.readings(unseen))
            if page
        ]
        shown["galleries"].append(
            gallery("sees", "the atoms and bonds that it finds", pictures, True)
        )
        return shown

    def explain(self, rows: Rows, folder: Path) -> bool:
        """A molfile of each row's likeliest reading, and a picture of it over the drawing."""
        graphs = [page[0].graph if page else Graph([], [], [], []) for page in self.readings(rows)]
        for row, (graph, molfile) in enumerate(zip(graphs, molfiles(graphs), strict=True)):
            name = rows.ids[row].replace("/", "_").replace("\\", "_")
            overlay(rows.pictures.open(row), graph).save(folder / f"{name}.read.png")
            if molfile and graph.labels:
                (folder / f"{name}.mol").write_text(molfile, encoding="utf-8")
        return True
