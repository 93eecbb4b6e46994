"""Blending the members' out-of-fold predictions."""

from pathlib import Path
from typing import Any

from ..workspace.files import write_manifest
from .blending import read_oof, rounded, validate, write_answers, write_oof
from .outside import read_outside
from .settings import Ensemble, Method
from .truth import Truth


def build_ensemble(
    members: list[str], settings: Ensemble, truth: Truth, models: Path, folder: Path
) -> dict[str, Any]:
    """Save the blend and return its metrics, with the other methods' scores to compare."""
    own, ids = [read_oof(models / member) for member in members], truth.ids.tolist()
    every = own + [read_outside(each.oof, truth.task, ids) for each in settings.outside.values()]
    methods: dict[Method, None] = dict.fromkeys(["mean", "weighted", settings.method])
    tried = {name: validate(truth, every, name) for name in methods}
    chosen = tried[settings.method]
    # Nothing is known from outside about new rows, so they get a blend of the members alone.
    alone = validate(truth, own, settings.method) if settings.outside else chosen
    write_oof(folder, chosen.predictions)
    write_answers(folder, chosen.answers)
    manifest = {"task": truth.task.stored(), "members": members, "blend": vars(alone.blend)}
    outside = {name: each.test for name, each in settings.outside.items()}
    write_manifest(folder, manifest | {"outside": outside, "whole_blend": vars(chosen.blend)})
    shares = zip([*members, *outside], chosen.blend.shares().tolist(), strict=True)
    return {
        **chosen.metrics,
        **{f"score_{name}": each.metrics["score"] for name, each in tried.items()},
        "weights": rounded(dict(shares)),
    }
