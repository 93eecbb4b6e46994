"""`medalist add`: recognise a competition, say what was found, and write its params."""

import io
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq

from ..backbones.settings import Embedding
from ..data.competition import Competition
from ..data.drawings import Drawings
from ..models import ModelSettings, settings_class
from ..presets import propose
from ..presets.choice import Choice
from ..validation.settings import Ensemble
from ..workspace.errors import InputError
from ..workspace.files import write_text
from ..workspace.params import Params, Settings, check_name
from .describe import describe_data, describe_model, describe_time
from .fetch import data_folder
from .locate import current_workspace
from .request import Request

MANY_IMAGES = 20_000


def add_competition(request: Request) -> None:
    workspace = current_workspace()
    Params(workspace)  # a broken file gets its message before we rewrite it
    path = workspace / "params.yaml"
    write_text(path, with_competition(path.read_text("utf-8-sig"), workspace, request))
    print("Added to params.yaml. Next: dvc repro")


def with_competition(text: str, workspace: Path, request: Request) -> str:
    """The text of params.yaml with one more competition. The user's comments stay."""
    name, workspace = request.title, workspace.resolve()
    if request.data and workspace.is_relative_to(request.data.resolve()):
        raise InputError(f"{workspace} is inside the data, which must stay as it is. Go elsewhere.")
    check_name(name, "--name")
    yaml = YAML()
    yaml.width, yaml.preserve_quotes = 4096, True
    params = yaml.load(text)
    if name in (params.get("competitions") or {}):
        raise InputError(f"params.yaml already has a competition '{name}'. Choose another --name.")

    with data_folder(request, workspace) as folder:
        proposal = propose(folder, request.given(), request.preset, request.minutes)
        describe_data(proposal)
        competition = _placed(proposal.sources.competition, workspace, name)
        if len(proposal.sources.train.cells) >= MANY_IMAGES and competition.train_images:
            competition = _pointed_at(competition, workspace, name)
        _put_choice(params, name, competition, proposal.choice)
        if proposal.seconds and request.minutes:
            describe_time(proposal.seconds / 60, request.minutes)
    buffer = io.StringIO()
    yaml.dump(params, buffer)
    return buffer.getvalue()


def _placed(competition: Competition, workspace: Path, name: str) -> Competition:
    """With paths that hold from the workspace, which gets a copy of the user's own files."""
    # DVC's queued runs happen in another folder, so outside data needs its absolute path.
    data = competition.root
    changes = {"data": data.relative_to(workspace) if data.is_relative_to(workspace) else data}
    for setting in ("metric", "folds_file"):
        if (file := getattr(competition, setting)) in competition.own_files:
            path = Path(file).resolve()
            if not path.is_relative_to(workspace):
                content, path = path.read_bytes(), workspace / "own" / f"{name}-{path.name}"
                path.parent.mkdir(parents=True, exist_ok=True)
                with path.open("xb") as copy:
                    copy.write(content)
                print(f"  copied {file} to {path.relative_to(workspace)}, which is the one to edit")
            changes[setting] = path.relative_to(workspace)
    return competition.model_copy(update={key: path.as_posix() for key, path in changes.items()})


def _pointed_at(competition: Competition, workspace: Path, name: str) -> Competition:
    """DVC would take minutes over so many files on every run, so it gets one in their place."""
    pointer = Path("own", f"{name}.path")
    (workspace / "own").mkdir(parents=True, exist_ok=True)
    write_text(workspace / pointer, f"{competition.data}\n")
    print(f"  {pointer} names the data, whose many files are followed by their sizes and times")
    return competition.model_copy(update={"data": pointer.as_posix()})


def _put_choice(params: Any, name: str, competition: Competition, choice: Choice) -> None:
    def put(section: str, key: str, settings: Settings) -> str:
        """Under a key that is still free, with every setting spelled out for `dvc exp run -S`."""
        entries = params[section] = params.get(section) or CommentedMap()
        while key in entries:
            key = f"{name}_{key}"
        entries[key] = _tidy(_spelled_out(settings))
        return key

    put("competitions", name, competition)
    keys = {}
    for key, entry in choice.embeddings.items():
        keys[key] = put("embeddings", key, Embedding(competition=name, **entry))
        print(f"  embedding {keys[key]}: frozen {entry['backbone']} at {entry['size']} px")
    for key, entry in choice.drawings.items():
        keys[key] = put("drawings", key, Drawings(competition=name, **entry))
        print(f"  drawings {keys[key]}: {entry['count']} of {competition.molecules or 'labels'}")
    members = []
    for key, entry in choice.models.items():
        members.append(put("models", key, _model(entry, name, keys)))
        print(f"  model {members[-1]}: {describe_model(params['models'][members[-1]])}")
    put("ensembles", name, Ensemble(members=members, **choice.ensemble))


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
    return {key: v for key, v in values if v not in (None, [], {}) or v != fields[key].default}


def _tidy(value: Any) -> Any:
    """Lists on one line."""
    if isinstance(value, dict):
        return {key: _tidy(each) for key, each in value.items()}
    if isinstance(value, list):
        value = CommentedSeq(value)
        value.fa.set_flow_style()
    return value
