"""Blending the members' out-of-fold predictions."""

from pathlib import Path
from typing import Any

from ..workspace.files import write_manifest
from .blending import read_oof, rounded, validate, write_oof
from .truth import Truth


def build_ensemble(
    members: list[str], method: str, truth: Truth, models: Path, folder: Path
) -> dict[str, Any]:
    """Save the blend and return its metrics, with the other method's score to compare."""
    predictions = [read_oof(models / member) for member in members]
    both = {name: validate(truth, predictions, name == "weighted") for name in ("mean", "weighted")}
    chosen = both[method]
    write_oof(folder, chosen.predictions)
    manifest = {"task": truth.task.stored(), "members": members, "blend": vars(chosen.blend)}
    write_manifest(folder, manifest)
    return {
        **chosen.metrics,
        **{f"score_{name}": each.metrics["score"] for name, each in both.items()},
        "weights": rounded(dict(zip(members, chosen.blend.shares().tolist(), strict=True))),
    }
