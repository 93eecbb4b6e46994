"""One module for each stage of dvc.yaml: read params, call src, write outputs."""

import os

# Huge pages for large tensors, on Linux. Without them a sixth of a run goes on page faults.
os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")
