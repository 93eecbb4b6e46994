"""From a folder of data to entries for params.yaml. A preset only ever writes params."""

import contextlib
import math
import time
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from statistics import median_low
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from ruamel.yaml import YAML

from ..data.image_files import walk_images
from ..data.images import UNREADABLE, open_image
from ..data.rows import matches
from ..data.sources import Sources
from ..layout import Findings, recognise
from ..prepare import read_labels
from ..tasks import Task
from ..workspace.errors import InputError
from .choice import Choice
from .sizes import Sizes

HERE = Path(__file__).parent
OF_THE_METRIC = ("task", "metric", "average", "weights")


@dataclass(frozen=True)
class Proposal:
    findings: Findings
    sources: Sources
    task: Task
    known_as: str | None
    choice: Choice
    seconds: float | None  # that it is expected to take, where that was asked


def propose(
    data: Path, given: dict[str, Any], preset: str, minutes: float | None = None
) -> Proposal:
    start = time.monotonic()
    known: dict[str, Any] = {}
    findings = recognise(data, given, lambda found: known.update(_recall(found)))
    sources = findings.sources()
    if not {"folds", "folds_file"} & set(given) and findings.settle(
        "holdout", partial(_holdout, sources)
    ):
        sources = findings.sources()
    settings, features = sources.competition, sources.features()
    if not (settings.has_images or features):
        raise InputError(
            f"{data} has nothing to learn from: no images, and no column in both train and test "
            "but ids. Put the images in a folder such as train_images."
        )
    task, labels = read_labels(sources)
    template = known.get("template") or settings.task.replace("multilabel", "classification")
    recipes = ["sequence", *["classification"] * settings.has_images]
    if preset == "published" and not (settings.task in recipes or "template" in known):
        raise InputError(f"No published recipe fits {data}. Use --preset fast, or best.")

    train, rows, side = sources.train, len(sources.train.cells), _typical_side(sources)
    strings = [*features, *settings.targets.values()] if settings.task == "sequence" else []
    facts = {
        "task": settings.task,
        "images": bool(settings.train_images),
        "pixels": settings.pixels,
        "features": len(features),
        "rows": rows,
        "outputs": len(task.outputs),
        "characters": sum(train.text(name).str.len().mean() for name in strings),
    }

    def choose(preset: str, effort: float | None = None) -> Choice:
        sizes = Sizes(rows, side, 1 if settings.holdout else settings.folds, preset, effort)
        recipe = _TEMPLATES.get_template(f"{template}.yaml.jinja")
        text = recipe.render(facts, preset=preset, effort=effort or 1, sizes=sizes)
        return Choice(**YAML(typ="safe").load(text))

    if minutes is None:
        return Proposal(findings, sources, task, known.get("title"), choose(preset), None)
    from .budget import filling  # it imports every model's code

    chosen = filling(60 * minutes, start, choose, sources, task, labels)
    return Proposal(findings, sources, task, known.get("title"), *chosen)


def _holdout(sources: Sources) -> int | None:
    """Where so many rows are costly, and a part of them measures the score well enough."""
    settings, rows = sources.competition, len(sources.train.cells)
    if settings.train_images or settings.task == "sequence":
        return min(rows // 10, 10_000) if rows >= 25_000 else None
    return min(rows // 5, 50_000) if rows >= 100_000 else None


def _typical_side(sources: Sources) -> int:
    settings, sides = sources.competition, []
    if settings.pixels:
        return math.isqrt(sum(matches(name, settings.pixels) for name in sources.features()))
    folder = sources.folder(settings.train_images)
    for path in islice(walk_images(folder), 15 if settings.train_images else 0):
        with contextlib.suppress(*UNREADABLE):  # `prepare` lists all of those at once
            sides.append(min(open_image(folder / path).size))
    return median_low(sides or [0])


def _recall(findings: Findings) -> dict[str, Any]:
    train = findings.table("train")
    header = train.columns if train else []
    for entry in YAML(typ="safe").load(HERE / "known.yaml").values():
        if all(any(matches(name, pattern) for name in header) for pattern in entry["header"]):
            settings = entry["competition"]
            if "metric" in findings.given and findings["metric"] != settings["metric"]:
                settings = {k: v for k, v in settings.items() if k not in OF_THE_METRIC}
            if not (findings.root / settings.get("molecules", "")).is_file():
                settings.pop("molecules", None)
            findings.accept(settings)
            return dict(entry)
    return {}


_TEMPLATES = Environment(
    loader=FileSystemLoader(HERE / "templates"),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
