import os
import sys
from pathlib import Path

import pytest
from hypothesis import settings

# Stages run `python`, which has to be this one.
os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
settings.register_profile("quick", max_examples=40, derandomize=True, deadline=None)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def no_git_identity():
    """As on a new laptop."""
    os.environ.update(GIT_CONFIG_GLOBAL=os.devnull, GIT_CONFIG_SYSTEM=os.devnull)
