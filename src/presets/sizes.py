"""The largest backbone, image size and training that fit a share of the time, on this hardware."""

import json
from dataclasses import dataclass
from functools import cached_property

DINO_SMALL = "vit_small_patch14_dinov2.lvd142m"
DINO_BASE = "vit_base_patch14_reg4_dinov2.lvd142m"
DINO_LARGE = "vit_large_patch14_reg4_dinov2.lvd142m"
VIT_SMALL = "vit_small_patch16_224.augreg_in21k_ft_in1k"
VIT_BASE = "vit_base_patch16_224.augreg2_in21k_ft_in1k"
CONVNEXT = "convnext_tiny.fb_in22k_ft_in1k"
CONVNEXT_BASE = "convnext_base.fb_in22k_ft_in1k"

# From weakest to strongest: backbone, size, flip, and milliseconds an image on two bf16 cores.
LADDERS = {
    "dino": [
        (DINO_SMALL, 112, False, 7),
        (DINO_SMALL, 140, False, 10),
        (DINO_SMALL, 168, False, 14),
        (DINO_BASE, 98, False, 17),
        (DINO_BASE, 112, False, 21),
        (DINO_BASE, 126, False, 26),
        (DINO_BASE, 140, False, 32),
        (DINO_BASE, 168, False, 45),
        (DINO_BASE, 196, False, 61),
        (DINO_BASE, 224, False, 80),
        (DINO_BASE, 196, True, 122),
        (DINO_BASE, 224, True, 160),
        (DINO_BASE, 252, True, 210),
        (DINO_BASE, 280, True, 270),
    ],
    "imagenet": [
        (VIT_SMALL, 224, False, 18),
        (VIT_SMALL, 224, True, 36),
        (VIT_BASE, 224, False, 60),
        (VIT_BASE, 224, True, 120),
    ],
    "convnext": [
        (CONVNEXT, 160, False, 12),
        (CONVNEXT, 192, False, 17),
        (CONVNEXT, 224, False, 23),
        (CONVNEXT, 256, False, 30),
        (CONVNEXT, 320, False, 47),
    ],
}
LARGE = {  # further rungs, for `best` on a GPU
    "dino": [(DINO_LARGE, 224, True, 560), (DINO_LARGE, 336, True, 1300)],
    "convnext": [(CONVNEXT_BASE, 320, False, 160), (CONVNEXT_BASE, 384, True, 460)],
}
GPU_SPEEDS = {"cuda": 20, "mps": 3}


@dataclass(frozen=True)
class Sizes:
    rows: int  # of train; the test part may be a placeholder, so it is taken to be half of that
    side: int  # the shorter side of a typical image
    folds: int
    preset: str
    effort: float | None = None  # `--minutes` tries many, in the place of the hardware's speed

    @cached_property
    def device(self) -> str:
        """Only when asked, as a table's preset is spared importing torch."""
        from ..training.device import hardware

        return hardware().device.type

    @property
    def large(self) -> bool:
        return self.preset == "best" and self.device == "cuda"

    @cached_property
    def speed(self) -> float:
        """Relative to two cores with bf16. Worked out, not timed, to be the same each time."""
        if self.effort or self.device != "cpu":
            return self.effort or GPU_SPEEDS[self.device]
        import torch

        from ..training.device import cpu

        cores = torch.get_num_threads() / 2 * (1 if cpu().dtype == torch.bfloat16 else 0.3)
        return max(cores, 1)  # a slower machine takes longer, and does not score worse

    def frozen(self, family: str, minutes: float) -> str:
        """The settings of an embedding."""
        ladder = LADDERS[family] + (LARGE.get(family, []) if self.large else [])
        allowed = self.passes(minutes, 1) / (1.5 * self.rows)
        backbone, size, flip, _ = ([ladder[0]] + [r for r in ladder if r[3] <= allowed])[-1]
        return json.dumps({"backbone": backbone, "size": size, "flip": flip})

    def epochs(self, minutes: float, milliseconds: float) -> int:
        """Summed over the folds, each of which trains on about four fifths of the rows."""
        return int(self.passes(minutes, milliseconds) / (0.8 * self.rows))

    def passes(self, minutes: float, milliseconds: float) -> int:
        """How many rows can be trained on, if each takes this long on two bf16 cores."""
        return int(60_000 * minutes * self.speed / milliseconds)
