"""Checking all of params.yaml at once, so that no mistake waits behind an hour of training."""

import difflib
from typing import Any

from .backbones.settings import Embedding
from .data.competition import Competition
from .data.drawings import Drawings
from .demo import Demo
from .models import ModelSettings, read_settings
from .validation.settings import Ensemble
from .workspace.errors import InputError, suggest
from .workspace.files import digests, stamp
from .workspace.params import SECTIONS, Params, check_name


class Plan:
    """Every entry of params.yaml, valid in itself and in what it says of the others."""

    def __init__(self, params: Params) -> None:
        keys = params.sections
        for section in SECTIONS:
            for key in keys[section]:
                check_name(key, f"params.yaml: {section}")
        self.demos = {k: params.read("demos", k, Demo) for k in keys["demos"]}
        self.competitions = {
            k: params.read("competitions", k, Competition) for k in keys["competitions"]
        }
        self.embeddings = {k: params.read("embeddings", k, Embedding) for k in keys["embeddings"]}
        self.drawings = {k: params.read("drawings", k, Drawings) for k in keys["drawings"]}
        self.models = {k: read_settings(params, k) for k in keys["models"]}
        self.ensembles = {k: params.read("ensembles", k, Ensemble) for k in keys["ensembles"]}

        for key, embedding in self.embeddings.items():
            self._competition(embedding.competition, f"embeddings.{key}", needs_images=True)
        for key, drawings in self.drawings.items():
            if self._competition(drawings.competition, f"drawings.{key}").task != "sequence":
                raise InputError(
                    f"params.yaml: drawings.{key} are for a sequence task. Delete them."
                )
        for key, model in self.models.items():
            self._check_model(key, model)
        for key, ensemble in self.ensembles.items():
            task = self._competition(key, "ensembles").task
            if ensemble.method == "stacked" and task != "regression":
                raise InputError(
                    f"params.yaml: ensembles.{key}.method: `stacked` is for regression. "
                    "Use `weighted`."
                )
            for name in set(ensemble.outside) & set(self.models):
                raise InputError(
                    f"params.yaml: ensembles.{key}.outside.{name} is a model. Rename it."
                )

    def backbones(self) -> dict[str, str]:
        """Each pretrained backbone, and a place that names it."""
        places = {e.backbone: f"embeddings.{key}" for key, e in self.embeddings.items()}
        return places | {b: f"models.{key}" for key, m in self.models.items() for b in m.backbones}

    def members(self, competition: str) -> tuple[list[str], list[str]]:
        """The ensemble's members that are still models, and remarks on the odd ones out."""
        where = f"params.yaml: ensembles.{competition}.members"
        named = list(dict.fromkeys(self.ensembles[competition].members))
        models = [key for key, model in self.models.items() if model.competition == competition]
        spare = [key for key in models if key not in named]
        dropped = [key for key in named if key not in models]
        for key in dropped:
            if key in self.models or difflib.get_close_matches(key, spare) or dropped == named:
                hint = suggest(key, spare or models)
                raise InputError(f"{where}: '{key}' is not a model of {competition}. {hint}")
        remarks = [f"{where}: '{key}' is not under `models`, so it is left out." for key in dropped]
        remarks += [f"{where} lacks '{key}', which is trained but not blended." for key in spare]
        return [key for key in named if key in models], remarks

    def inputs(self, competition: str) -> dict[str, dict[str, Any]]:
        """For each stage, what it depends on that dvc.yaml cannot name."""
        settings = self.competitions[competition]
        inputs = {"prepare": digests(settings.own_files)}
        if settings.pointer:
            inputs["prepare"][settings.data] = stamp(settings.root)
        if competition in self.ensembles:
            outside = self.ensembles[competition].outside.values()
            inputs["ensemble"] = digests(each.oof for each in outside)
            inputs["ensemble"]["members"] = self.members(competition)[0]
            inputs["submit"] = digests(each.test for each in outside if each.test)
        return inputs

    def _competition(self, name: str, where: str, needs_images: bool = False) -> Competition:
        if name not in self.competitions:
            hint = suggest(name, self.competitions)
            raise InputError(f"params.yaml: {where}: there is no competition '{name}'. {hint}")
        if needs_images and not self.competitions[name].has_images:
            raise InputError(f"params.yaml: {where} needs images. Set {name}'s `train_images`.")
        return self.competitions[name]

    def _check_model(self, key: str, model: ModelSettings) -> None:
        where = f"params.yaml: models.{key}"
        competition = self._competition(model.competition, f"models.{key}", model.needs_images)
        if key == "ensemble":
            raise InputError(f"{where}: rename it, as the ensemble's own metrics have that name.")
        if competition.task not in model.tasks and competition.task in (
            *ModelSettings.tasks,
            "sequence",
        ):
            raise InputError(f"{where}: {model.kind} cannot do {competition.task}. Change `kind`.")
        for what, entries, names in (
            ("embedding", self.embeddings, model.embedding_keys),
            ("set of drawings", self.drawings, list(filter(None, [model.drawings_key]))),
        ):
            own = [k for k, each in entries.items() if each.competition == model.competition]
            for name in set(names) - set(own):
                raise InputError(f"{where}: there is no {what} '{name}'. {suggest(name, own)}")
        for name in model.transform if isinstance(model.transform, dict) else ():
            if name not in competition.targets:
                hint = suggest(name, competition.targets)
                raise InputError(f"{where}.transform: '{name}' is not a target. {hint}")
