"""What a template gives: entries for params.yaml, under keys that may yet be changed."""

from dataclasses import dataclass, field
from typing import Any

Entry = dict[str, Any]


@dataclass(frozen=True)
class Choice:
    models: dict[str, Entry]
    embeddings: dict[str, Entry] = field(default_factory=dict)
    drawings: dict[str, Entry] = field(default_factory=dict)
    ensemble: Entry = field(default_factory=dict)
