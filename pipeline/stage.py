"""What every stage does around its work."""

import os
import sys
from collections.abc import Callable
from contextlib import ExitStack, redirect_stdout

from filelock import FileLock, Timeout

from src.workspace import ranks
from src.workspace.checkpoints import sweep
from src.workspace.compute import Compute
from src.workspace.errors import InputError, reported
from src.workspace.params import Params
from src.workspace.paths import LOCKS

PATIENCE = 6  # seconds; the loaders of a stage that was killed take up to five to follow it


def run(main: Callable[..., None], shared: Callable[..., bool] = lambda *_: False) -> None:
    """Call `main` with the command's arguments, in several processes if the stage is `shared`."""
    module, arguments = sys.modules[main.__module__].__spec__, sys.argv[1:]
    assert module is not None, "a stage runs as `python -m pipeline.STAGE`"
    with reported(), ExitStack() as stack:
        if not ranks.LAUNCHED:
            compute = Compute.of(Params())
            if compute.processes * compute.machines > 1 and shared(*arguments):
                _launch(compute, [module.name, *arguments])
        if ranks.LOCAL_RANK:
            stack.enter_context(redirect_stdout(None))
        else:
            name = "@".join([module.name.removeprefix("pipeline."), *arguments])
            stack.enter_context(_claimed(name))
            sweep()
        main(*arguments)


def refuse_company() -> None:
    """Stop if a stage of another run is at work."""
    for path in sorted(LOCKS.glob("*@*")):
        _claimed(path.name).release()


def _claimed(stage: str) -> FileLock:
    """The system lets go of it when the process ends, however that happens."""
    lock = FileLock(LOCKS / stage, timeout=PATIENCE)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(
            f"Another run is at work on {stage} in this workspace. Wait for it, or queue this "
            "one with `dvc exp run --queue`."
        ) from None
    return lock


def _launch(compute: Compute, command: list[str]) -> None:
    """Become `torchrun`, which runs the stage once for each process."""
    options = [f"--nproc-per-node={compute.processes}", f"--nnodes={compute.machines}"]
    if compute.machines == 1:
        options += ["--rdzv-backend=c10d", "--rdzv-endpoint=127.0.0.1:0", "--local-addr=127.0.0.1"]
    elif "PET_NODE_RANK" in os.environ:
        options += [f"--rdzv-endpoint={compute.address}"]
    else:
        raise InputError(
            f"params.yaml: compute.machines is {compute.machines}. Number them from 0, as in "
            "`PET_NODE_RANK=0 dvc repro`."
        )
    cores = max((os.cpu_count() or 1) // compute.processes, 1)
    os.environ.setdefault("OMP_NUM_THREADS", str(cores))
    python = [sys.executable, "-m", "torch.distributed.run"]
    os.execv(sys.executable, [*python, *options, "-m", *command])
