"""A competition's trained ensemble. It needs the artifacts alone, never the params."""

from dataclasses import dataclass, replace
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
from .workspace.errors import InputError
from .workspace.files import read_manifest
from .workspace.paths import Paths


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
        """New rows, with the embeddings that the members read."""
        embeddings = {}
        for key in self.embedding_keys if rows else ():
            stored = read_manifest(self.paths.embeddings / key)["settings"]
            embeddings[key] = embed(Embedding.model_validate(stored), rows.pictures)
        return replace(rows, embeddings=embeddings)

    def predict(self, rows: Rows, outside: bool = False) -> tuple[np.ndarray, np.ndarray]:
        """Predictions and answers. For the test rows alone, there are those from `outside` too."""
        if not rows:
            predictions = np.zeros((0, len(self.task.outputs)))
            return predictions, self.blend.decide(predictions)
        members = [self._from_outside(name, rows) for name in self.outside if outside]
        members = [self._predict_member(member, rows) for member in self.members] + members
        blend = self.whole_blend if outside else self.blend
        predictions = blend.join(np.stack(members))
        return predictions, blend.decide(predictions)

    def submission(
        self, form: Form, ids: list[str], predictions: np.ndarray, answers: np.ndarray
    ) -> pd.DataFrame:
        return form.fill(ids, self.task.cells(form.cells, predictions, answers))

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

    def _predict_member(self, member: Member, rows: Rows) -> np.ndarray:
        """Each fold's model is calibrated alone, as it was when it was scored."""
        model = create_model(member.settings, self.task)
        calibration = self.task.blend_class(**member.calibration)
        files = (member.folder / f"fold{fold}.safetensors" for fold in member.folds)
        folds = [calibration.join(model.load(file).predict(rows)[None]) for file in files]
        return self.task.pool(np.stack(folds))


def _load_member(folder: Path) -> Member:
    stored = read_manifest(folder)
    settings = settings_class(stored["settings"]["kind"]).model_validate(stored["settings"])
    return Member(folder, settings, stored["folds"], stored["calibration"])
