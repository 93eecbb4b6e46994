"""The kinds of model, one folder each, imported by name when they are needed.

A kind's `__init__.py` holds its `Settings` and stays light, so that params can be checked in a
moment. Its `model.py` holds the `Model`.
"""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..workspace.errors import InputError, suggest
from ..workspace.params import Params
from .shared.settings import ModelSettings

if TYPE_CHECKING:
    from ..tasks import Task
    from .shared.base import BaseModel

__all__ = ["ModelSettings", "create_model", "kinds", "read_settings", "settings_class"]


def kinds() -> list[str]:
    return sorted(path.parent.name for path in Path(__file__).parent.glob("*/model.py"))


def settings_class(kind: str, where: str = "kind") -> type[ModelSettings]:
    if kind not in kinds():
        raise InputError(f"{where}: there is no kind of model '{kind}'. {suggest(kind, kinds())}")
    settings: type[ModelSettings] = import_module(f".{kind}", __name__).Settings
    return settings


def read_settings(params: Params, key: str) -> ModelSettings:
    kind = str(params.entry("models", key).get("kind", ""))
    return params.read("models", key, settings_class(kind, f"params.yaml: models.{key}.kind"))


def create_model(settings: ModelSettings, task: "Task") -> "BaseModel[Any]":
    model: BaseModel[Any] = import_module(f".{settings.kind}.model", __name__).Model(settings, task)
    return model
