"""The section `compute` of params.yaml. No stage depends on it, so a change reruns nothing."""

from typing import Self

from pydantic import Field

from .params import Params, Settings, validated


class Compute(Settings):
    processes: int = Field(1, ge=1)
    """On each machine: one for each GPU. They share embedding, networks' training and `submit`."""
    machines: int = Field(1, ge=1)
    """Each runs `dvc repro` in its own copy of the workspace, with its `PET_NODE_RANK`."""
    address: str = Field("127.0.0.1:29500", pattern=r"^[\w.-]+:\d+$")
    """With several machines, the first one's name and a free port."""
    save_seconds: float = Field(40, ge=0)
    """A network in training is saved this often, for a run that is stopped to go on from."""

    @classmethod
    def of(cls, params: Params) -> Self:
        return validated(cls, params.compute, "params.yaml: compute.")
