"""A competition's trained ensemble. It needs the artifacts alone, never the params."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from .backbones.embed import embed
from .backbones.settings import Embedding
from .data.rows import Rows
from .data.schema import Schema
from .data.submission import Form
from .models import ModelSettings, create_model, settings_class
from .models.shared.base import BaseModel
from .tasks import restore_task
from .validation.outside import read_outside
from .workspace.checkpoints import NOWHERE, Arrays, Checkpoint, joined
from .workspace.errors import InputError
from .workspace.files import read_manifest
from .workspace.paths import Paths

BLOCK = 16_384  # rows whose predictions are held at once


@dataclass(frozen=True)
class Member:
    folder: Path
    settings: ModelSettings
    folds: list[int]
    calibration: dict[str, object]


class Predictor:
    def __init__(self, paths: Paths) -> None:
        self.paths, stored = paths, read_manifest(paths.ensemble)
        self.task = restore_task(stored["task"])
        self.blend = self.task.blend_class(**stored["blend"])
        self.whole_blend = self.task.blend_class(**stored["whole_blend"])
        self.outside: dict[str, str | None] = stored["outside"]
        test = read_manifest(paths.test)
        self.form, self.schema = Form(**test["form"]), Schema(**test["schema"])
        self.members = [_load_member(paths.models / name) for name in stored["members"]]

    @property
    def embedding_keys(self) -> list[str]:
        return sorted({key for member in self.members for key in member.settings.embedding_keys})

    def embedded(self, rows: Rows) -> Rows:
        """With the embeddings that the members read."""
        embeddings = dict(rows.embeddings)
        for key in set(self.embedding_keys) - set(embeddings):
            stored = read_manifest(self.paths.embeddings / key)["settings"]
            embeddings[key] = joined(embed(Embedding.model_validate(stored), rows.pictures))
        return replace(rows, embeddings=embeddings)

    def predict(
        self, rows: Rows, outside: bool = False, checkpoint: Checkpoint = NOWHERE
    ) -> tuple[np.ndarray, np.ndarray]:
        """Predictions and answers. For the test rows alone, there are those from `outside` too."""
        if not rows:
            predictions = np.zeros((0, len(self.task.outputs)))
            return predictions, self.blend.decide(predictions)
        others = [self._from_outside(name, rows) for name in self.outside if outside]
        rows = self.embedded(rows)
        members = [self._predict_member(member, rows, checkpoint) for member in self.members]
        blend = self.whole_blend if outside else self.blend
        predictions = blend.join(np.stack(members + others))
        return predictions, blend.decide(predictions)

    def submission(
        self, form: Form, ids: list[str], predictions: np.ndarray, answers: np.ndarray
    ) -> pd.DataFrame:
        return form.fill(ids, self.task.cells(form.cells, predictions, answers))

    def csv(
        self,
        form: Form,
        rows: Rows,
        outside: bool = False,
        checkpoint: Checkpoint = NOWHERE,
        seen: Callable[[np.ndarray, np.ndarray], pd.DataFrame] | None = None,
    ) -> Iterator[str]:
        """The submission's text, a block of rows at a time, with any columns that `seen` adds."""

        def text(block: Rows, number: int) -> Arrays:
            found = self.predict(block, outside, checkpoint / f"block{number}")
            table = self.submission(form, block.ids, *found)
            table = pd.concat([table, seen(*found)], axis=1) if seen else table
            lines = table.to_csv(index=False, header=not number, lineterminator="\n")
            return {"text": np.frombuffer(lines.encode(), np.uint8)}

        size = max(len(rows), 1) if form.lines else BLOCK  # a row's lines may lie anywhere
        for number, block in enumerate(rows.blocks(size)):
            kept = checkpoint.once(f"text{number}", partial(text, block, number))
            yield kept["text"].tobytes().decode()

    def explain(self, rows: Rows, folder: Path) -> bool:
        """By the first member that can, if there is one."""
        return any(self.model(member).explain(rows, folder) for member in self.members)

    def model(self, member: Member) -> BaseModel[Any]:
        """That of its first fold."""
        file = member.folder / f"fold{member.folds[0]}.safetensors"
        return create_model(member.settings, self.task).load(file)

    def _from_outside(self, name: str, rows: Rows) -> np.ndarray:
        if (path := self.outside[name]) is None:
            raise InputError(f"params.yaml: the `outside` member '{name}' has no `test`. Add it.")
        return np.asarray(read_outside(path, self.task, rows.ids))

    def _predict_member(self, member: Member, rows: Rows, checkpoint: Checkpoint) -> np.ndarray:
        """Each fold's model is calibrated alone, as it was when it was scored."""
        model, folds = create_model(member.settings, self.task), []
        calibration = self.task.blend_class(**member.calibration)
        for fold in member.folds:
            model.load(member.folder / f"fold{fold}.safetensors")
            predictions = model.predict(rows, checkpoint / member.folder.name / str(fold))
            folds.append(calibration.join(predictions[None]))
        return self.task.pool(np.stack(folds))


def _load_member(folder: Path) -> Member:
    stored = read_manifest(folder)
    settings = settings_class(stored["settings"]["kind"]).model_validate(stored["settings"])
    return Member(folder, settings, stored["folds"], stored["calibration"])
