"""Reading params.yaml into typed settings. Each class of settings sits beside its owner."""

import re
from pathlib import Path
from typing import Any, get_args

from pydantic import BaseModel, ConfigDict, ValidationError
from ruamel.yaml import YAML, YAMLError

from .errors import InputError, suggest

SECTIONS = ("demos", "competitions", "embeddings", "drawings", "models", "ensembles")


class Settings(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, coerce_numbers_to_str=True, allow_inf_nan=False
    )


class Params:
    """The entries of params.yaml, by section and key."""

    def __init__(self, workspace: Path = Path()) -> None:
        path = workspace / "params.yaml"
        try:
            # YAML 1.2, as DVC reads and writes it: `1e-05` is a number and `no` is a word.
            content = YAML(typ="safe").load(path)
        except YAMLError as error:
            raise InputError(f"{path} is not valid YAML. Mend it here: {error}") from None
        if not isinstance(content, dict):
            raise InputError(f"{path} has no sections. Restore it with `git checkout params.yaml`.")
        self.compute: Any = content.pop("compute", None) or {}
        for section in content:
            if section not in SECTIONS:
                hint = suggest(section, [*SECTIONS, "compute"])
                raise InputError(f"{path}: unknown section '{section}'. {hint}")
        self.sections: dict[str, dict[str, Any]] = {
            section: {str(key): entry for key, entry in (content.get(section) or {}).items()}
            for section in SECTIONS
        }

    def entry(self, section: str, key: str) -> dict[str, Any]:
        entries = self.sections[section]
        if key not in entries:
            raise InputError(f"params.yaml: {section} has no '{key}'. {suggest(key, entries)}")
        if not isinstance(entries[key], dict):
            raise InputError(f"params.yaml: {section}.{key} must hold `name: value` settings.")
        return dict(entries[key])

    def read[S: Settings](self, section: str, key: str, settings: type[S]) -> S:
        return validated(settings, self.entry(section, key), f"params.yaml: {section}.{key}.")


def validated[S: Settings](settings: type[S], entry: dict[str, Any], where: str) -> S:
    try:
        return settings.model_validate(entry)
    except ValidationError as error:
        problems = (where + _explain(problem, settings) for problem in error.errors())
        raise InputError("\n".join(problems).replace(".:", ":")) from None


def check_name(name: str, where: str) -> None:
    """Names end up in paths and in stages' commands, so they hold nothing that a shell reads."""
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]*", name):
        raise InputError(f"{where}: rename '{name}' with letters, digits, '_' and '-' alone.")


def _explain(problem: Any, settings: type[Settings]) -> str:
    place = ".".join(map(str, problem["loc"]))
    if problem["type"] == "extra_forbidden":
        *parents, name = problem["loc"]
        owner: Any = settings
        for parent in parents:
            if parent in owner.model_fields:  # and is not a key of a mapping
                held = owner.model_fields[parent].annotation
                owner = next(c for c in (held, *get_args(held)) if hasattr(c, "model_fields"))
        return f"{place} is not a setting. {suggest(str(name), owner.model_fields)}"
    if problem["type"] == "missing":
        return f"{place} is missing. Add it."
    if problem["type"] == "value_error":
        return f"{place}: {problem['ctx']['error']}"
    return f"{place} is {problem['input']!r}. {problem['msg']}."
