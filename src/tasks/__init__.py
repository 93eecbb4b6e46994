"""Everything that differs by task: labels, target coding, loss, blending and submission cells."""

from typing import Any

from ..data.competition import Competition
from ..workspace.errors import InputError, some, suggest
from .base import Blend, Coding, Task, Transform, VectorTask
from .classification import Classification
from .multilabel import Multilabel
from .regression import Regression
from .scoring import Scoring
from .sequence import Sequence

__all__ = [
    "Blend",
    "Coding",
    "Scoring",
    "Task",
    "Transform",
    "VectorTask",
    "restore_task",
    "task_class",
    "tasks_for",
]

TASKS: dict[str, type[Task]] = {
    task.name: task for task in (Regression, Classification, Multilabel, Sequence)
}


def task_class(competition: Competition) -> type[Task]:
    name, metric = competition.task, competition.metric
    if name not in TASKS:
        raise InputError(f"There is no task '{name}'. {suggest(name, TASKS)}")
    if name not in (fitting := tasks_for(metric)):
        raise InputError(f"{metric} is a metric of {some(fitting)}, not of {name}. Change either.")
    return TASKS[name]


def tasks_for(metric: str) -> list[str]:
    answers = Scoring.named(metric).answers
    return [name for name, t in TASKS.items() if answers in t.answers and metric not in t.unfit]


def restore_task(stored: dict[str, Any]) -> Task:
    return TASKS[stored["name"]](
        Scoring(**stored["scoring"]), stored["outputs"], stored["separator"]
    )
