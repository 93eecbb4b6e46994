"""The options that `init` and `add` share."""

import math
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, YAMLError

from ..workspace.errors import InputError


@dataclass(frozen=True)
class Request:
    data: Path | None = None
    name: str | None = None
    metric: str | None = None
    preset: str = "fast"
    settings: list[str] = field(default_factory=list)  # as NAME=VALUE
    kaggle: str | None = None
    minutes: float | None = None

    def __post_init__(self) -> None:
        if self.minutes is not None and not 0 < self.minutes < math.inf:
            raise InputError(f"--minutes {self.minutes:g} is no length of time. Give one above 0.")
        if self.minutes and self.preset != "fast":
            raise InputError("--minutes chooses the models itself. Drop it, or drop --preset.")

    @property
    def title(self) -> str:
        if self.data is None and self.kaggle is None:
            raise InputError("Say where the competition is, with its data's path or --kaggle NAME.")
        path = self.data.resolve() if self.data else Path(self.kaggle or "")
        words = re.sub(r"[^A-Za-z0-9_-]+", "_", path.stem if path.is_file() else path.name)
        return self.name or words.strip("_-") or "competition"

    def given(self) -> dict[str, Any]:
        options = {"metric": self.metric, "kaggle": self.kaggle}
        given: dict[str, Any] = {name: value for name, value in options.items() if value}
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
