"""One module for each stage of dvc.yaml: read params, call src, write outputs.

Every stage is a new process, so what is set here is saved many times in a run.
"""

import atexit
import ctypes
import gc
import os
import platform
import sys

if platform.libc_ver()[0] == "glibc":
    # Keep freed memory for the next batch. Otherwise a fifth of the time goes on page faults.
    for option, value in ((-1, 1 << 30), (-4, 0)):  # M_TRIM_THRESHOLD, M_MMAP_MAX
        ctypes.CDLL(None).mallopt(option, value)
# Importing torch makes a million objects that live to the end. Searching them takes seconds.
gc.set_threshold(200_000)


@atexit.register
def _leave_quickly() -> None:
    gc.freeze()
    if "triton" in sys.modules:  # which torch imports, and which would list those objects as leaks
        sys.stderr.flush()
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
