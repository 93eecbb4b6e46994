"""What has been found out about a folder so far."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from ..data.competition import Competition
from ..data.sources import Sources
from ..data.table_files import read_table
from ..data.tables import Table
from ..workspace.params import validated


class Findings:
    def __init__(self, root: Path, given: dict[str, Any]) -> None:
        self.root, self.read = root, cache(read_table)
        self.given: dict[str, Any] = {}  # by the user, or by what is known of the competition
        self.found: dict[str, Any] = {}
        self.doubts: dict[str, str] = {}  # for a guess, another reading and how to ask for it
        self.accept(given)

    def accept(self, given: dict[str, Any]) -> None:
        """What was given earlier stands."""
        settings = validated(Competition, {"data": "", "task": "", "metric": ""} | given, "--set ")
        self.given = {name: getattr(settings, name) for name in given} | self.given

    def __getitem__(self, name: str) -> Any:
        default = Competition.model_fields[name].default
        return self.given.get(name, self.found.get(name, default))

    def settle[T](self, name: str, guess: Callable[[], T]) -> T:
        """The setting as it was given, or else as it is guessed."""
        if name not in self.given:
            self.found[name] = guess()
        value: T = self[name]
        return value

    def table(self, role: str) -> Table | None:
        return self.read(self.root / self[role]) if self[role] else None

    def sources(self) -> Sources:
        settings = self.found | self.given | {"data": str(self.root)}
        return Sources(Competition.model_validate(settings), self.read)
