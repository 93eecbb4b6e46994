"""Everything that differs by task: labels, target coding, loss, blending and submission cells."""

from typing import Any

from ..metrics import METRICS
from ..workspace.errors import InputError, suggest
from .base import Blend, Coding, Task, Transform, VectorTask
from .classification import Classification
from .regression import Regression
from .sequence import Sequence

__all__ = [
    "Blend",
    "Coding",
    "Task",
    "Transform",
    "VectorTask",
    "restore_task",
    "task_class",
    "task_for_metric",
]

TASKS: dict[str, type[Task]] = {task.name: task for task in (Regression, Classification, Sequence)}


def task_class(name: str, metric: str, where: str) -> type[Task]:
    if name not in TASKS:
        raise InputError(f"{where}: there is no task '{name}'. {suggest(name, TASKS)}")
    fitting = _metrics_of(TASKS[name])
    if metric not in fitting:
        raise InputError(f"{where}: {name} has no metric '{metric}'. {suggest(metric, fitting)}")
    return TASKS[name]


def task_for_metric(metric: str) -> str:
    owners = {each: name for name, task in TASKS.items() for each in _metrics_of(task)}
    if metric not in owners:
        raise InputError(f"No task trains for the metric '{metric}'. {suggest(metric, owners)}")
    return owners[metric]


def restore_task(stored: dict[str, Any]) -> Task:
    return TASKS[stored["name"]](stored["metric"], stored["outputs"])


def _metrics_of(task: type[Task]) -> list[str]:
    return [name for name, metric in METRICS.items() if metric.answers in task.answers]
