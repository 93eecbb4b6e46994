"""The options that `init` and `add` share."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, YAMLError

from ..workspace.errors import InputError


@dataclass(frozen=True)
class Request:
    data: Path
    name: str | None
    metric: str | None
    preset: str
    settings: list[str]  # as NAME=VALUE

    def given(self) -> dict[str, Any]:
        given: dict[str, Any] = {"metric": self.metric} if self.metric else {}
        for setting in self.settings:
            name, equals, value = setting.partition("=")
            if not equals:
                raise InputError(f"--set {setting} has no value. Write --set {setting}=VALUE.")
            try:  # a single value stays as it was typed
                parsed = value.startswith(("[", "{")) or value == "null"
                given[name] = YAML(typ="safe").load(value) if parsed else value
            except YAMLError:
                raise InputError(f"--set {name}: write it as [a, b] or {{a: 1}}.") from None
        return given
