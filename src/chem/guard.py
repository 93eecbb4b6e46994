"""Running RDKit in other processes. A malformed string can crash or hang it, beyond any `try`."""

import faulthandler
import json
import os
import subprocess
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from typing import Any

from ..workspace.threads import WORKERS

CHUNK = 2000  # calls that one process makes, at most


def guarded(function: Callable[[Any], Any], items: Sequence[Any], seconds: float = 5) -> list[Any]:
    """`function` of each item, on all cores, or None where it failed, crashed or took too long.

    The function is a module's own, and its argument and result are what JSON can hold.
    """
    size = min(max(-(-len(items) // WORKERS), 200), CHUNK)
    command = [sys.executable, "-m", __name__, function.__module__, function.__name__, str(seconds)]
    chunks = [items[start : start + size] for start in range(0, len(items), size)]
    with ThreadPoolExecutor(WORKERS) as pool:
        return [each for part in pool.map(lambda c: _survive(command, c), chunks) for each in part]


def _survive(command: list[str], items: Sequence[Any]) -> list[Any]:
    """When a process dies, the item that it had reached is lost, and another goes on."""
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    results: list[Any] = []
    while len(results) < len(items):
        todo = json.dumps(list(items[len(results) :]))
        done = subprocess.run(command, input=todo, capture_output=True, text=True, env=environment)
        lines = done.stdout.split("\n")[:-1]
        if not lines:
            raise RuntimeError(f"The worker did not start: {done.stderr}")
        results += map(json.loads, lines[1:])
        if len(results) < len(items):
            results.append(None)
    return results


def _work(module: str, name: str, seconds: str) -> None:
    function = getattr(import_module(module), name)
    with os.fdopen(os.dup(1), "w") as results:
        os.dup2(2, 1)  # what a library prints is no result
        print("ready", file=results, flush=True)
        for item in json.load(sys.stdin):
            # A watchdog in C, which ends the process even while RDKit holds the interpreter.
            faulthandler.dump_traceback_later(float(seconds), exit=True)
            try:
                result = function(item)
            except (ValueError, RuntimeError):  # how RDKit refuses a molecule
                result = None
            print(json.dumps(result), file=results, flush=True)


if __name__ == "__main__":
    _work(*sys.argv[1:])
