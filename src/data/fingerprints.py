"""Decoding every image before any training, for its hash and its sketch."""

import hashlib
from pathlib import Path

import numpy as np
import pandas as pd

from ..workspace.checkpoints import Arrays, Checkpoint
from ..workspace.errors import InputError, some
from ..workspace.threads import in_threads
from .images import UNREADABLE, open_image
from .likeness import WAVES, sketch

PART = 32
BROKEN = "!"  # starts what stands in a hash's place, before the reason if there is one


def fingerprint(
    root: Path, paths: list[str], checkpoint: Checkpoint
) -> tuple[pd.DataFrame, np.ndarray]:
    """Each one's `path` and `hash`, and the sketches. All broken ones are reported at once."""

    def inspect(rows: np.ndarray) -> Arrays:
        hashes, sketches = zip(*(_inspect(root / paths[row]) for row in rows), strict=True)
        return {"hashes": np.array(hashes, dtype=object), "sketches": np.stack(sketches)}

    hashes, sketches = list[str](), np.empty((len(paths), WAVES**2), dtype=np.float16)
    for part in checkpoint.in_parts(
        len(paths), PART, lambda parts: in_threads(inspect, parts), "Checking images"
    ):
        sketches[len(hashes) :][: len(part["hashes"])] = part["sketches"]
        hashes += part["hashes"].tolist()
    pairs = zip(paths, hashes, strict=True)
    if broken := [path + text[1:] for path, text in pairs if text.startswith(BROKEN)]:
        raise InputError(
            f"{root}: {len(broken)} of the images cannot be read: {some(broken, len(broken))}. "
            "Replace each, or delete it and its row."
        )
    return pd.DataFrame({"path": paths, "hash": hashes}, dtype="str"), sketches


def _inspect(path: Path) -> tuple[str, np.ndarray]:
    try:
        image = open_image(path)
    except UNREADABLE as error:
        return BROKEN + f" ({error})" * ("limit" in str(error)), np.zeros(WAVES**2, np.float32)
    digest = hashlib.sha256(repr(image.size).encode() + image.tobytes()).hexdigest()[:32]
    return digest, sketch(image)
