"""What `init` and `add` say that they found and chose."""

import re
from typing import Any

from ..data.dates import read_dates
from ..data.rows import matches
from ..data.schema import Schema
from ..presets import Proposal
from ..workspace.errors import some


def describe_data(proposal: Proposal) -> None:
    sources, findings, task = proposal.sources, proposal.findings, proposal.task
    settings, train, features = sources.competition, sources.train, sources.features()

    def marked(setting: str, text: str) -> str:
        doubt = findings.doubts.get(setting) if setting not in findings.given else None
        return f"{text} (a guess; {doubt})" if doubt else text

    schema = Schema.learn(settings, train, features)
    for name in filter(lambda name: schema.kinds[name] == "date", features):
        read_dates(train, name, schema.day_first)  # asks now, if it can be read two ways
    kinds = {
        kind: [n for n in features if schema.kinds[n] == kind] for kind in schema.kinds.values()
    }
    origin = settings.train or f"the images' {settings.labels}"
    id = "numbered from 1" if settings.numbered and not settings.long else f"by '{settings.key}'"
    test = filter(None, [settings.test, settings.test_images, settings.sample])
    weights = settings.weights and f", weighted {some(settings.weights.values())}"
    ignored = [n for n in train.columns if any(matches(n, p) for p in settings.ignore)]
    folds = f"a holdout of {settings.holdout} rows" if settings.holdout else settings.folds
    lines = {
        "train": f"{len(train.cells)} rows, labelled by {origin}, {id}",
        "lines": settings.long and f"one for each '{settings.key}' and '{settings.long.name}'",
        "images": settings.train_images or (settings.pixels and f"the columns {settings.pixels}"),
        "images named by": settings.image,
        "test": some(test) or "none, so the submission will be its header alone",
        "target": marked("targets", some(settings.targets.values())),
        "task": marked("task", f"{settings.task} of {some(task.outputs)}"),
        "metric": marked("metric", settings.metric),
        "average": (settings.average != "macro" or weights)
        and marked("average", settings.average + (weights or "")),
        "folds": settings.folds_file
        or marked("group", f"{folds}, by {some(settings.group) or 'row'}"),
        **{f"{kind} columns": some(names, 6) for kind, names in kinds.items()},
        "left out, as test lacks them": some(n for n in sources.candidates() if n not in features),
        "left out, as ids or as `ignore` says": some(ignored),
    }
    print(f"Found in {sources.root}" + (f" ({proposal.known_as}):" if proposal.known_as else ":"))
    for title, line in lines.items():
        if line:
            print(f"  {title}: {line}")
    print("Each of these is a setting: change it in params.yaml, or with --set NAME=VALUE.\nChose:")


def describe_time(expected: float, wanted: float) -> None:
    print(f"With this command, `dvc repro` should take {expected:.1f} minutes, and any downloads.")
    if expected > 1.25 * wanted:
        print(f"That is more than {wanted:g}, but no smaller models are on offer.")
    elif expected < 0.75 * wanted:
        print(f"That is less than {wanted:g}, but no larger models are on offer.")


def describe_model(entry: dict[str, Any]) -> str:
    sources = [
        *entry.get("embeddings", [entry["reads"].partition("/")[2]]),
        *entry.get("columns", []),
    ]
    inputs = some(("all columns" if each == "*" else each) for each in sources if each)
    size = "x".join(re.findall(r"\d+", str(entry.get("size", ""))))
    images = size and f"{entry.get('backbone', 'images')} at {size} px"
    return f"{entry['kind']} on {some(filter(None, [images, inputs]))}"
