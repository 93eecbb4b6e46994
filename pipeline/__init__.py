"""One module for each stage of dvc.yaml: read params, call src, write outputs.

Every stage is a new process, so what is set here is saved many times in a run.
"""

import atexit
import gc
import os

# Huge pages for large tensors, on Linux. Without them a sixth of a run goes on page faults.
os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")
# Importing torch makes a million objects that live to the end. Searching them takes seconds.
gc.set_threshold(200_000)
atexit.register(gc.freeze)
