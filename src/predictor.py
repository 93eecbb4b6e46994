"""A competition's trained ensemble. It needs the artifacts alone, never the params."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from .data.rows import Rows
from .data.submission import Form
from .models import ModelSettings, create_model, settings_class
from .tasks import restore_task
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
        stored = read_manifest(paths.ensemble)
        self.task = restore_task(stored["task"])
        self.blend = self.task.blend_class(**stored["blend"])
        self.form = Form(**read_manifest(paths.test))
        self.members = [_load_member(paths.models / name) for name in stored["members"]]

    @property
    def embedding_keys(self) -> list[str]:
        return sorted({key for member in self.members for key in member.settings.embedding_keys})

    def predict(self, rows: Rows) -> np.ndarray:
        if not rows:
            return np.zeros((0, len(self.task.outputs)))
        members = np.stack([self._predict_member(member, rows) for member in self.members])
        return np.asarray(self.blend.join(members))

    def submission(self, ids: list[str], predictions: np.ndarray) -> pd.DataFrame:
        answers = self.blend.decide(predictions)
        return self.form.fill(ids, self.task.cells(self.form.cells, predictions, answers))

    def explain(self, rows: Rows, folder: Path) -> bool:
        """By the first member that can, if there is one."""
        return any(
            create_model(member.settings, self.task)
            .load(member.folder / f"fold{member.folds[0]}.safetensors")
            .explain(rows, folder)
            for member in self.members
        )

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
