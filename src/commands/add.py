"""`medalist add`: recognise a competition, say what was found, and write its params."""

import io
import re
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq

from ..backbones.settings import Embedding
from ..data.drawings import Drawings
from ..models import ModelSettings, settings_class
from ..prepare import read_labels
from ..presets import Proposal, propose
from ..validation.settings import Ensemble
from ..workspace.errors import InputError, some
from ..workspace.files import write_text
from ..workspace.params import Params, Settings, check_name
from .locate import current_workspace


def add_competition(data: Path, name: str | None, metric: str | None, preset: str) -> None:
    workspace = current_workspace()
    Params(workspace)  # a broken file gets its message before we rewrite it
    path = workspace / "params.yaml"
    text = with_competition(path.read_text("utf-8-sig"), workspace, data, name, metric, preset)
    write_text(path, text)
    print("Added to params.yaml. Next: dvc repro")


def with_competition(
    text: str, workspace: Path, data: Path, name: str | None, metric: str | None, preset: str
) -> str:
    """The text of params.yaml with one more competition. The user's comments stay."""
    data, workspace = data.resolve(), workspace.resolve()
    if workspace.is_relative_to(data):
        raise InputError(f"{workspace} is inside the data, which must stay as it is. Go elsewhere.")
    name = name or re.sub(r"[^A-Za-z0-9_-]+", "_", data.name).strip("_-") or "competition"
    check_name(name, "--name")
    yaml = YAML()
    yaml.width, yaml.preserve_quotes = 4096, True
    params = yaml.load(text)
    if name in (params.get("competitions") or {}):
        raise InputError(f"params.yaml already has a competition '{name}'. Choose another --name.")

    proposal = propose(data, metric, preset)
    _describe_data(proposal, metric_given=metric is not None)
    # DVC's queued runs happen in another folder, so outside data needs its absolute path.
    place = data.relative_to(workspace) if data.is_relative_to(workspace) else data
    competition = proposal.sources.competition.model_copy(update={"data": place.as_posix()})

    def put(section: str, key: str, settings: Settings) -> str:
        """Under a key that is still free, with every setting spelled out for `dvc exp run -S`."""
        entries = params[section] = params.get(section) or CommentedMap()
        while key in entries:
            key = f"{name}_{key}"
        entries[key] = _tidy(_spelled_out(settings))
        return key

    put("competitions", name, competition)
    keys = {}
    for key, entry in proposal.embeddings.items():
        keys[key] = put("embeddings", key, Embedding(competition=name, **entry))
        print(f"  embedding {keys[key]}: frozen {entry['backbone']} at {entry['size']} px")
    for key, entry in proposal.drawings.items():
        keys[key] = put("drawings", key, Drawings(competition=name, **entry))
        print(f"  drawings {keys[key]}: {entry['count']} of {competition.molecules or 'labels'}")
    members = []
    for key, entry in proposal.models.items():
        members.append(put("models", key, _model(entry, name, keys)))
        print(f"  model {members[-1]}: {_describe_model(params['models'][members[-1]])}")
    put("ensembles", name, Ensemble(members=members, **proposal.ensemble))

    buffer = io.StringIO()
    yaml.dump(params, buffer)
    return buffer.getvalue()


def _model(entry: dict[str, Any], competition: str, keys: dict[str, str]) -> ModelSettings:
    """A template's model, reading its embeddings by the keys that they were given."""
    folder, _, key = entry.get("reads", "train").partition("/")
    renamed = {
        "reads": f"{folder}/{keys[key]}" if key else folder,
        "embeddings": [keys[each] for each in entry.get("embeddings", [])],
    }
    return settings_class(entry["kind"]).model_validate(
        entry | renamed | {"competition": competition}
    )


def _spelled_out(settings: Settings) -> dict[str, Any]:
    """All settings but those that are, as by default, unset or empty."""
    fields = type(settings).model_fields
    values = settings.model_dump(mode="json", exclude=set(getattr(settings, "unused", ()))).items()
    return {key: v for key, v in values if v not in (None, []) or v != fields[key].default}


def _tidy(value: Any) -> Any:
    """Lists on one line."""
    if isinstance(value, dict):
        return {key: _tidy(each) for key, each in value.items()}
    if isinstance(value, list):
        value = CommentedSeq(value)
        value.fa.set_flow_style()
    return value


def _describe_data(proposal: Proposal, metric_given: bool) -> None:
    sources = proposal.sources
    settings, train = sources.competition, sources.train
    task, _ = read_labels(sources)
    origin = settings.train or f"the images' {settings.labels}"
    features = sources.features()
    unused = [name for name in sources.candidates() if name not in features]
    absent = [name for name in unused if not sources.in_test(name)]
    sure = metric_given or proposal.known_as
    test = [settings.test, settings.test_images, settings.sample]
    lines = {
        "train": f"{len(train.cells)} rows, labelled by {origin}, with the id '{settings.id}'",
        "images": settings.train_images,
        "test": some(filter(None, test)) or "none, so the submission will be its header alone",
        "task": f"{settings.task}: {some(task.outputs)}",
        "metric": settings.metric + ("" if sure else " (a guess: --metric sets it and the task)"),
        "features": features
        and (some(features) if len(features) < 5 else f"{len(features)} columns"),
        "left out, as test lacks them": some(absent),
        "left out, as they are not numbers": some(name for name in unused if name not in absent),
    }
    print(f"Found in {sources.root}" + (f" ({proposal.known_as}):" if proposal.known_as else ":"))
    for title, line in lines.items():
        if line:
            print(f"  {title}: {line}")
    print("Chose:")


def _describe_model(entry: dict[str, Any]) -> str:
    sources = [
        *entry.get("embeddings", [entry["reads"].partition("/")[2]]),
        *entry.get("columns", []),
    ]
    inputs = some(("all columns" if each == "*" else each) for each in sources if each)
    size = "x".join(re.findall(r"\d+", str(entry.get("size", ""))))
    images = size and f"{entry.get('backbone', 'images')} at {size} px"
    return f"{entry['kind']} on {some(filter(None, [images, inputs]))}"
