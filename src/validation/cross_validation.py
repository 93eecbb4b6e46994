"""Training one model on the shared folds. This is done here once, for every kind of model."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..data.rows import Rows
from ..models import create_model
from ..models.shared.base import BaseModel
from ..workspace.errors import InputError
from ..workspace.files import write_json, write_manifest
from ..workspace.progress import progress
from .blending import Validated, validate, write_oof
from .material import Material
from .sensitivity import sensitivity


def cross_validate(material: Material, folder: Path) -> tuple[Validated, pd.DataFrame]:
    """Save the folds' models and their calibration. Return the scores and the learning curve."""
    settings, rows, truth, folds = material.settings, material.rows, material.truth, material.folds
    task, held_out = truth.task, []
    points: list[dict[str, float]] = []
    for split in progress(material.splits(), "Folds", len(folds)):
        fold, valid = split.fold, split.valid
        believed = valid[task.plausible(truth.labels[valid], split.labels)]
        believed = believed[: settings.curve_rows]

        model = create_model(settings, task)
        curve = _Curve(model, rows.take(believed), truth.labels[believed])
        model.fit(split.rows, split.labels, split.groups, split.seed, curve)
        predictions = model.predict(rows.take(valid))
        if predictions.dtype != object and not np.isfinite(predictions).all():
            raise InputError(f"Training diverged in fold {fold}. Lower the model's `rate`.")
        model.save(folder / f"fold{fold}.safetensors")
        if fold == folds[0]:
            exhibits = model.exhibits(split.rows, rows.take(valid[:3]))
            columns = sensitivity(model, rows.take(valid)) if predictions.dtype != object else {}
            write_json(folder / "exhibits.json", exhibits | {"sensitivity": columns})
        held_out.append(pd.DataFrame(predictions, truth.ids[valid]))
        curve.end(predictions[np.isin(valid, believed)])
        points += curve.points.values()

    validated = validate(truth, [pd.concat(held_out)])
    write_oof(folder, validated.predictions)
    manifest = {"settings": settings.model_dump(), "task": task.stored(), "folds": folds}
    write_manifest(folder, {**manifest, "calibration": vars(validated.blend)})
    return validated, pd.DataFrame(points).groupby("epoch", as_index=False).mean().round(6)


class _Curve:
    """Told of each epoch by a model, which thus never holds the rows that it is validated on."""

    def __init__(self, model: BaseModel[Any], rows: Rows, labels: np.ndarray) -> None:
        self.model, self.rows, self.labels = model, rows, labels
        self.points: dict[int, dict[str, float]] = {}

    def __call__(self, epoch: int, epochs: int, loss: float) -> None:
        self.points[epoch] = {"epoch": epoch, "train_loss": loss}
        checks = np.linspace(0, epochs, getattr(self.model.settings, "checks", epochs) + 1).round()
        if epoch in checks and epoch < epochs:
            self._score(epoch, self.model.predict(self.rows))

    def end(self, predictions: np.ndarray) -> None:
        self.points = self.points or {1: {"epoch": 1, "train_loss": np.nan}}
        self._score(max(self.points), predictions)

    def _score(self, epoch: int, predictions: np.ndarray) -> None:
        task = self.model.task
        answers = task.fit_blend(predictions[None], self.labels, weighted=False).decide(predictions)
        self.points[epoch]["valid_score"] = task.score(self.labels, answers)
