"""From a folder of data to entries for params.yaml. A preset only ever writes params."""

import contextlib
import math
from dataclasses import dataclass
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
from .sizes import Sizes

HERE = Path(__file__).parent
OF_THE_METRIC = ("task", "metric", "average", "weights")


@dataclass(frozen=True)
class Proposal:
    findings: Findings
    sources: Sources
    task: Task
    known_as: str | None
    embeddings: dict[str, dict[str, Any]]
    drawings: dict[str, dict[str, Any]]
    models: dict[str, dict[str, Any]]
    ensemble: dict[str, Any]


def propose(data: Path, given: dict[str, Any], preset: str) -> Proposal:
    known: dict[str, Any] = {}
    findings = recognise(data, given, lambda found: known.update(_recall(found)))
    sources = findings.sources()
    settings, features = sources.competition, sources.features()
    if not (settings.has_images or features):
        raise InputError(
            f"{data} has nothing to learn from: no images, and no column in both train and test "
            "but ids. Put the images in a folder such as train_images."
        )
    task, _ = read_labels(sources)
    template = known.get("template") or settings.task.replace("multilabel", "classification")
    recipes = ["sequence", *["classification"] * settings.has_images]
    if preset == "published" and not (settings.task in recipes or "template" in known):
        raise InputError(f"No published recipe fits {data}. Use --preset fast, or best.")

    train, rows = sources.train, len(sources.train.cells)
    strings = [*features, *settings.targets.values()] if settings.task == "sequence" else []
    text = _TEMPLATES.get_template(f"{template}.yaml.jinja").render(
        preset=preset,
        task=settings.task,
        images=bool(settings.train_images),
        pixels=settings.pixels,
        features=len(features),
        rows=rows,
        outputs=len(task.outputs),
        sizes=Sizes(rows, _typical_side(sources)),
        characters=sum(train.text(name).str.len().mean() for name in strings),
    )
    chosen = YAML(typ="safe").load(text)
    sections = (chosen.get(name, {}) for name in ("embeddings", "drawings", "models", "ensemble"))
    return Proposal(findings, sources, task, known.get("title"), *sections)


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
