"""Training one model on the shared folds. This is done here once, for every kind of model."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..data.rows import Rows
from ..models import create_model
from ..models.shared.base import BaseModel
from ..workspace.checkpoints import NOWHERE, Checkpoint
from ..workspace.errors import InputError
from ..workspace.files import write_json, write_manifest
from ..workspace.progress import progress
from .blending import Validated, validate, write_oof
from .material import Material, Split
from .sensitivity import sensitivity


def cross_validate(
    material: Material, folder: Path, checkpoint: Checkpoint = NOWHERE
) -> tuple[Validated, pd.DataFrame]:
    """Save the folds' models and their calibration. Return the scores and the learning curve."""
    settings, truth, folds = material.settings, material.truth, material.folds
    task, held_out = truth.task, []
    points: list[dict[str, float]] = []
    for split in progress(material.splits(), "Folds", len(folds)):
        predictions, curve = _fold(material, split, folder, checkpoint / f"fold{split.fold}")
        held_out.append(pd.DataFrame(predictions, truth.ids[split.valid]))
        points += curve

    validated = validate(truth, [pd.concat(held_out)])
    write_oof(folder, validated.predictions)
    manifest = {"settings": settings.model_dump(), "task": task.stored(), "folds": folds}
    write_manifest(folder, {**manifest, "calibration": vars(validated.blend)})
    return validated, pd.DataFrame(points).groupby("epoch", as_index=False).mean().round(6)


def _fold(
    material: Material, split: Split, folder: Path, checkpoint: Checkpoint
) -> tuple[np.ndarray, list[dict[str, float]]]:
    """The predictions for its held-out rows, and the points of its curve."""
    settings, rows, truth, valid = material.settings, material.rows, material.truth, split.valid
    believed = valid[truth.task.plausible(truth.labels[valid], split.labels)][: settings.curve_rows]
    model, file = create_model(settings, truth.task), folder / f"fold{split.fold}.safetensors"
    curve = _Curve(model, rows.take(believed), truth.labels[believed], checkpoint)

    if fitted := checkpoint.recall("model"):
        file.write_bytes(fitted["file"].data)
        curve.points = {point["epoch"]: point for point in fitted.pop("points")}
    else:
        model.fit(split.rows, split.labels, split.groups, split.seed, curve, checkpoint).save(file)
        points = np.array(list(curve.points.values()), dtype=object)
        checkpoint.keep("model", {"file": np.fromfile(file, np.uint8), "points": points})
        checkpoint.forget("training")
    model.load(file)  # so that the score is that of what was stored, after a restart or not

    predictions = model.predict(rows.take(valid), checkpoint / "predictions")
    if predictions.dtype != object and not np.isfinite(predictions).all():
        raise InputError(f"Training diverged in fold {split.fold}. Lower the model's `rate`.")
    if split.fold == material.folds[0]:
        exhibits = model.exhibits(split.rows, rows.take(valid[:3]))
        columns = sensitivity(model, rows.take(valid)) if predictions.dtype != object else {}
        write_json(folder / "exhibits.json", exhibits | {"sensitivity": columns})
    curve.end(predictions[np.isin(valid, believed)])
    return predictions, list(curve.points.values())


class _Curve:
    """Told of each epoch by a model, which thus never holds the rows that it is validated on."""

    def __init__(
        self, model: BaseModel[Any], rows: Rows, labels: np.ndarray, checkpoint: Checkpoint
    ) -> None:
        self.model, self.rows, self.labels, self.checkpoint = model, rows, labels, checkpoint
        self.points: dict[int, dict[str, float]] = {}

    def __call__(self, epoch: int, epochs: int, loss: float) -> None:
        self.points[epoch] = {"epoch": epoch, "train_loss": loss}
        checks = np.linspace(0, epochs, getattr(self.model.settings, "checks", epochs) + 1).round()
        if epoch in checks and epoch < epochs:
            self._score(epoch, self.model.predict(self.rows, self.checkpoint / f"epoch{epoch}"))

    def end(self, predictions: np.ndarray) -> None:
        self.points = self.points or {1: {"epoch": 1, "train_loss": np.nan}}
        self._score(max(self.points), predictions)

    def _score(self, epoch: int, predictions: np.ndarray) -> None:
        task = self.model.task
        answers = task.fit_blend(predictions[None], self.labels, weighted=False).decide(predictions)
        self.points[epoch]["valid_score"] = task.score(self.labels, answers)
