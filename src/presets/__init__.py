"""From a folder of data to entries for params.yaml. A preset only ever writes params."""

from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from statistics import median_low
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from ruamel.yaml import YAML

from ..data.competition import Competition
from ..data.image_files import walk_images
from ..data.images import Images
from ..data.layout import recognise
from ..data.rows import matches
from ..data.sources import Sources
from ..data.tables import read_table
from ..tasks import task_for_metric
from ..workspace.errors import InputError
from .sizes import Sizes, machine_speed

HERE = Path(__file__).parent


@dataclass(frozen=True)
class Proposal:
    sources: Sources
    known_as: str | None
    embeddings: dict[str, dict[str, Any]]
    drawings: dict[str, dict[str, Any]]
    models: dict[str, dict[str, Any]]
    ensemble: dict[str, Any]


def propose(data: Path, metric: str | None, preset: str) -> Proposal:
    found = recognise(data)
    template, known = _known(data, found)
    found |= known.get("competition", {})
    if not (data / found.get("molecules", "")).is_file():
        found.pop("molecules", None)
    if metric:
        found |= {"metric": metric, "task": task_for_metric(metric)}
    sources = Sources(Competition(data=str(data), **found))
    images, features = bool(found["train_images"]), bool(sources.features())
    if not (images or features):
        raise InputError(
            f"{data} has nothing to learn from: no images, and no column of numbers in both "
            "train and test. Put the images in a folder such as train_images."
        )
    template = template or found["task"]
    if preset == "published" and (
        template == "regression" or not (images or found["task"] == "sequence")
    ):
        raise InputError(f"No published recipe fits {data}. Use --preset fast, or best.")

    rows = len(sources.train.cells)
    labels = sources.train.text(next(iter(found["targets"].values())))
    text = _TEMPLATES.get_template(f"{template}.yaml.jinja").render(
        preset=preset,
        images=images,
        features=features,
        rows=rows,
        rows_a_label=rows / labels.nunique(),
        sizes=Sizes(rows, _typical_side(sources) if images else 0, machine_speed()),
        characters=sum(
            sources.train.text(n).str.len().mean() for n in [*sources.features(), labels.name]
        ),
    )
    chosen = YAML(typ="safe").load(text)
    sections = (chosen.get(name, {}) for name in ("embeddings", "drawings", "models", "ensemble"))
    return Proposal(sources, known.get("title"), *sections)


def _typical_side(sources: Sources) -> int:
    folder = sources.folder(sources.competition.train_images)
    images = Images(folder, list(islice(walk_images(folder), 15)))
    return median_low(min(images.open(row).size) for row in range(len(images)))


def _known(data: Path, found: dict[str, Any]) -> tuple[str | None, dict[str, Any]]:
    header = read_table(data / found["train"]).columns if found["train"] else []
    for template, entry in YAML(typ="safe").load(HERE / "known.yaml").items():
        if all(any(matches(name, pattern) for name in header) for pattern in entry["header"]):
            return template, entry
    return None, {}


_TEMPLATES = Environment(
    loader=FileSystemLoader(HERE / "templates"),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
