"""One page about a competition's run. It holds its own pictures and style, and has no scripts."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from . import classes, numbers, overview, strings
from .blocks import shown
from .results import Results

__all__ = ["Results", "render"]

BY_TASK = {
    "regression": numbers,
    "classification": classes,
    "multilabel": classes,
    "sequence": strings,
}


def render(results: Results) -> str:
    own = BY_TASK[results.task.name]
    captions = [own.caption(results, row) for row in overview.samples(results)]
    sections = {
        "Errors": [*own.errors(results), *overview.columns_that_mattered(results)],
        "What it sees": results.galleries("sees"),
        "Data": [*overview.data(results, captions), *own.targets(results)],
        "Training": list(overview.training(results)),
    }
    pages = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters |= {"shown": shown, "kind": lambda block: type(block).__name__}
    return pages.get_template("page.html.jinja").render(
        name=results.paths.competition,
        scoring=results.task.scoring,
        metrics=results.metrics["ensemble"],
        scores=overview.scores(results),
        sections={title: blocks for title, blocks in sections.items() if blocks},
    )
