"""How long `dvc repro` would take on this machine, from a little of each stage's work."""

import json
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import torch

from ..backbones.settings import Embedding
from ..data.drawings import GRAPH, Drawings
from ..data.images import Images
from ..data.parts import Listed, checked
from ..data.rows import Rows, Views
from ..data.schema import Schema
from ..data.sources import Sources
from ..models import ModelSettings, create_model, settings_class
from ..models.shared.features import embedded_width
from ..models.shared.network import NetworkModel
from ..tasks import Task
from ..training.descent import Descent
from ..training.device import hardware
from .choice import Choice

ROWS, PHOTOS, DRAWINGS = 1000, 24, 200  # that are rehearsed on
SIDE = 112  # that backbones are first timed at; the patches of 14 and of 16 pixels both fit it
TREE_RATE = 0.2
# What starting takes, in the time that Python takes to import pandas.
STARTS = {"stage": 3.0, "torch": 6.0, "timm": 5.0}
GROWTH = {"kernel": 2.0, "boosting": 0.85}  # time as a power of the rows, up to a kernel's block
LENGTHS = {"epochs", "folds", "checks", "rounds", "rate", "patience"}  # which need no new trial


class Trial(NamedTuple):
    learning: float  # seconds for a row: in an epoch, where there are epochs
    predicting: float
    width: int  # of the features


def timed(work: Callable[[], Any]) -> float:
    start = time.perf_counter()
    work()
    if torch.cuda.is_initialized():
        torch.cuda.synchronize()
    return time.perf_counter() - start


class Rehearsal:
    def __init__(self, sources: Sources, task: Task, labels: np.ndarray) -> None:
        settings, table, test = sources.competition, sources.train, sources.sample or sources.test
        self.task, self.train, self.test = task, len(labels), len(test.cells) if test else 0
        self.folds = 1 if settings.holdout else settings.folds
        self.held = settings.holdout or self.train / self.folds
        self.taught = self.train - self.held

        chosen = np.random.default_rng(0).permutation(self.train)[: min(ROWS, int(self.taught))]
        few, self.labels = replace(table, cells=table.cells.iloc[chosen]), labels[chosen]
        schema = Schema.learn(settings, table, sources.features())
        self.rows, self.decoding = Rows(schema.read(few, settings.key)), 0.0
        if settings.has_images:
            paths = sources.image_paths(few, settings.key, settings.train_images)
            listed, start = Listed(self.rows.columns[:PHOTOS], paths[:PHOTOS]), time.perf_counter()
            files = checked(sources.root, schema, [listed])[0].images["path"].tolist()
            self.decoding = (time.perf_counter() - start) / len(files)
            files = [files[row % len(files)] for row in range(len(chosen))]
            self.rows = replace(self.rows, images=Images(sources.root, files))
        self.start = timed(lambda: subprocess.run([sys.executable, "-c", "import pandas"]))
        self.backbones: dict[str, tuple[float, dict[str, int]]] = {}
        self.trials: dict[str, Trial] = {}

    def seconds(self, choice: Choice) -> float:
        images, starts = self.train + self.test, 5 * STARTS["stage"]
        total, views = images * self.decoding, {}
        for key, entry in choice.embeddings.items():
            settings = Embedding(competition="", **entry)
            if settings.backbone not in self.backbones:
                self._time_backbone(settings.backbone, SIDE)
            each, widths = self.backbones[settings.backbone]
            total += images * (self.decoding + each * settings.size**2 * (1 + settings.flip))
            starts += sum(STARTS.values()) * (1 + bool(self.test))
            views[key] = widths
        drawn = sum(Drawings(competition="", **each).count for each in choice.drawings.values())
        total += drawn and drawn * self._drawings[0]
        for entry in choice.models.values():
            model = settings_class(entry["kind"]).model_validate(entry | {"competition": ""})
            total += self._training(model, views, drawn)
            torchy = hasattr(model, "epochs") or model.kind == "linear"
            starts += (
                STARTS["stage"] + torchy * STARTS["torch"] + bool(model.backbones) * STARTS["timm"]
            )
        return total + starts * self.start

    def confirm(self, choice: Choice) -> None:
        """Time its backbones at their own sizes, where a pixel costs more."""
        for entry in choice.embeddings.values():
            self._time_backbone(entry["backbone"], entry["size"])

    def _training(self, settings: Any, views: dict[str, dict[str, int]], drawn: int) -> float:
        """With the prediction of the held-out rows and of the test rows."""
        random, key = np.random.default_rng(0), json.dumps(settings.model_dump(exclude=LENGTHS))

        def with_vectors(rows: Rows) -> Rows:
            vectors: dict[str, Views] = {
                key: {
                    view: random.random((len(rows), n), np.float32)
                    for view, n in views[key].items()
                }
                for key in settings.embedding_keys
            }
            return replace(rows, embeddings=vectors)

        width = embedded_width(with_vectors(self.rows.take(np.arange(0))), settings) + 200
        if key not in self.trials:
            self.trials[key] = Trial(*self._trial(settings, with_vectors(self.rows)), width)
        trial, folds = self.trials[key], min(settings.folds or self.folds, self.folds)
        rows, held, repeats = self.taught, self.held, getattr(settings, "epochs", 1)
        if not settings.learns_from_train:
            rows, held, folds = drawn, self.held * self.folds, 1
        held += min(held, settings.curve_rows) * (min(getattr(settings, "checks", 1), repeats) - 1)
        factor = (
            width / trial.width * (TREE_RATE / settings.rate if settings.kind == "boosting" else 1)
        )
        growth = (min(rows, 4000) / len(self.rows)) ** (GROWTH.get(settings.kind, 1) - 1)
        each = rows * repeats * trial.learning + (held + self.test) * trial.predicting
        return float(folds * factor * growth * each)

    def _trial(self, settings: ModelSettings, rows: Rows) -> tuple[float, float]:
        given = settings.model_dump()
        changes: dict[str, Any] = {"pretrained": False} if "pretrained" in given else {}
        if settings.kind == "boosting":
            shorter = given["rate"] / TREE_RATE
            changes = {
                n: max(round(given[n] * shorter), 1) for n in ("rounds", "patience") if given[n]
            }
            changes["rate"] = TREE_RATE
        model, labels = create_model(settings.model_copy(update=changes), self.task), self.labels
        if not isinstance(model, NetworkModel):
            model.fit(next(rows.blocks(50)), labels[:50])  # imports what it needs
            learning = timed(lambda: model.fit(rows, labels)) / len(rows)
            return learning, timed(lambda: model.predict(rows)) / len(rows)
        if not settings.learns_from_train:
            _, rows, labels = self._drawings
        course = model.course(model.lesson(rows, labels, None, 0))
        steps, times = Descent(course).steps(30, lambda _: 0.1), list[float]()
        while len(times) < 3 or (len(times) < 30 and sum(times[1:]) < 1):
            times.append(timed(lambda: next(steps)))
        learning = float(np.median(times[1:])) * course.per_epoch / len(rows)
        # An untrained decoder or reader takes far longer than it will, so that is not timed.
        return learning, learning * (2 if self.task.name == "sequence" else 0.4)

    def _time_backbone(self, name: str, side: int) -> None:
        """Note the seconds for a pixel, and the widths of its views."""
        from ..backbones.create import create_backbone
        from ..backbones.frozen import BATCH, views_of

        machine, count = hardware(), hardware().scaled(BATCH)
        with torch.device("meta"):  # drawing its weights would take longer than the trial
            backbone = create_backbone(name, (side, side), False)[0]
        backbone = backbone.to(machine.dtype).to_empty(device=machine.device).eval()
        for tensor in backbone.state_dict().values():
            tensor.fill_(0.01)
        pixels = torch.rand(count, side, side, 3).to(machine.device, machine.dtype).movedim(3, 1)
        widths = {view: a.shape[1] for view, a in views_of(backbone, pixels).items()}
        seconds = timed(lambda: [views_of(backbone, pixels) for _ in range(2)]) / 2
        self.backbones[name] = seconds / count / side**2, widths

    @cached_property
    def _drawings(self) -> tuple[float, Rows, np.ndarray]:
        """Seconds for one, and a few with their labels."""
        from ..chem.drawing import draw
        from ..workspace.threads import WORKERS

        start, texts = time.perf_counter(), np.resize(self.labels, DRAWINGS).tolist()
        drawn = pd.DataFrame(filter(None, draw(texts, (24, 44), 0, 0.25)))  # in one process
        each = (time.perf_counter() - start - self.start) / DRAWINGS / WORKERS
        rows = Rows(pd.DataFrame({GRAPH: drawn["graph"]}), Images(Path(), drawn["png"].tolist()))
        return each, rows, drawn["label"].to_numpy()
