"""Writes params.md from the settings' classes: python -m docs.params"""

import ast
import inspect
import json
import textwrap
from itertools import pairwise
from pathlib import Path

from src.backbones.settings import Embedding
from src.data.competition import Competition, Long
from src.data.drawings import Drawings
from src.demo import Demo
from src.models import kinds, settings_class
from src.models.shared.settings import ImageSettings, ModelSettings, WriterSettings
from src.training.settings import Augment, Training
from src.validation.settings import Ensemble, Outside
from src.workspace.compute import Compute

PAGE = Path(__file__).with_name("params.md")
SHARED = {
    "Every model": ModelSettings,
    "Networks": Training,
    "Image networks": ImageSettings,
    "Networks that write": WriterSettings,
}


def table(title: str, settings: type, intro: str = "") -> str:
    """The settings that the class itself declares, each with the docstring below it."""
    body = ast.parse(textwrap.dedent(inspect.getsource(settings))).body[0].body
    lines = [title, "", *([intro, ""] if intro else [])]
    rows = []
    for node, after in pairwise(body):
        if isinstance(node, ast.AnnAssign) and node.target.id in settings.model_fields:
            field = settings.model_fields[node.target.id]
            default = "required" if field.is_required() else f"`{shown(field.default)}`"
            rows.append(f"| `{node.target.id}` | {default} | {after.value.value} |")
    header = ["| Setting | Default | Meaning |", "|---|---|---|"]
    return "\n".join([*lines, *(header + rows if rows else [])]).rstrip()


def shown(default: object) -> str:
    text = json.dumps(default, default=lambda each: each.model_dump(exclude_defaults=True))
    return text if default == " " else text.replace('"', "")


def kind_table(kind: str) -> str:
    settings = settings_class(kind)
    shared = [title.lower() for title, each in SHARED.items() if issubclass(settings, each)]
    intro = f"It takes the settings of: {', '.join(shared)}."
    if settings.unused:
        intro += f" It has no use for {', '.join(f'`{name}`' for name in settings.unused)}."
    return table(f"### `kind: {kind}`", settings, intro)


def page() -> str:
    parts = [
        "# Params\n\nEvery setting of `params.yaml`. `python -m docs.params` writes this page.",
        table("## competitions", Competition),
        table("### `long`", Long),
        table("## embeddings", Embedding),
        table("## drawings", Drawings),
        "## models",
        *(table(f"### {title}", settings) for title, settings in SHARED.items()),
        table("### `augment`", Augment),
        *map(kind_table, kinds()),
        table("## ensembles", Ensemble),
        table("### An entry of `outside`", Outside),
        table("## compute", Compute),
        table("## demos", Demo),
    ]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
