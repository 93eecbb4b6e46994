"""Recognising how a competition's folder is laid out. Whatever is given is not guessed."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from .columns import find_columns
from .files import find_images, find_tables, unwrapped
from .findings import Findings
from .labels import find_labels_in_paths, find_labels_in_table
from .task import find_task

__all__ = ["Findings", "recognise"]


def recognise(
    root: Path, given: dict[str, Any], recall: Callable[[Findings], None] = lambda _: None
) -> Findings:
    """Once the tables are found, `recall` may add what is known of this very competition."""
    findings = Findings(unwrapped(root), given)
    find_tables(findings)
    recall(findings)
    find_images(findings)
    if train := findings.table("train"):
        find_labels_in_table(findings, train)
    else:
        find_labels_in_paths(findings)
    find_task(findings)
    find_columns(findings)
    return findings
