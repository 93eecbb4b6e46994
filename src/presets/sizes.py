"""The largest backbone and image size that fit a share of the time, on this hardware."""

import json
from dataclasses import dataclass

DINO_SMALL = "vit_small_patch14_dinov2.lvd142m"
DINO_BASE = "vit_base_patch14_reg4_dinov2.lvd142m"
IMAGENET_SMALL = "vit_small_patch16_224.augreg_in21k_ft_in1k"
IMAGENET_BASE = "vit_base_patch16_224.augreg2_in21k_ft_in1k"

# From weakest to strongest: backbone, size, flip, and milliseconds an image on two bf16 cores.
DINO = [
    (DINO_SMALL, 112, False, 5),
    (DINO_SMALL, 140, False, 8),
    (DINO_SMALL, 168, False, 12),
    (DINO_SMALL, 224, False, 21),
    (DINO_BASE, 168, False, 38),
    (DINO_BASE, 224, False, 68),
    (DINO_BASE, 224, True, 136),
    (DINO_BASE, 280, True, 225),
]
IMAGENET = [
    (IMAGENET_SMALL, 224, False, 14),
    (IMAGENET_BASE, 224, False, 52),
    (IMAGENET_BASE, 224, True, 104),
]


def machine_speed() -> float:
    """Relative to two cores with bf16. Worked out, not timed, so that it is the same each time."""
    import torch

    from ..training.device import hardware

    if hardware().device.type != "cpu":
        return {"cuda": 20, "mps": 3}[hardware().device.type]
    return torch.get_num_threads() / 2 * (1 if hardware().dtype == torch.bfloat16 else 0.3)


@dataclass(frozen=True)
class Sizes:
    rows: int  # of train; the test part may be a placeholder, so it is taken to be half of that
    speed: float

    def dino(self, minutes: float) -> str:
        return self._strongest(DINO, minutes)

    def imagenet(self, minutes: float) -> str:
        return self._strongest(IMAGENET, minutes)

    def _strongest(self, ladder: list[tuple[str, int, bool, int]], minutes: float) -> str:
        allowed = 60_000 * minutes * self.speed / (1.5 * self.rows)
        backbone, size, flip, _ = ([ladder[0]] + [r for r in ladder if r[3] <= allowed])[-1]
        return json.dumps({"backbone": backbone, "size": size, "flip": flip})
