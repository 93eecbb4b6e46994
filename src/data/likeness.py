"""Finding photos that are one picture, though resized, saved again, lightened or mirrored.

A sketch is a picture's coarsest cosine waves, as in pHash. Two pictures are near copies if their
sketches agree, and agree far better than with other pictures: in a set of X-rays or of digits, all
sketches are much alike.
"""

from collections.abc import Iterator

import numpy as np
from PIL import Image

SIDE, WAVES = 32, 10
AGREEMENT = 0.9  # the least cosine of near copies
STANDING_OUT = 0.2  # their greatest distance, as a share of that to the CROWD-th nearest picture
CROWD = 10
LEAF, TREES = 2000, 5  # a larger set is compared within random halves of halves, several times

_COSINES = np.cos(np.pi * np.arange(WAVES)[:, None] * (np.arange(SIDE) + 0.5) / SIDE)
_FREQUENCIES = np.hypot(*np.indices((WAVES, WAVES)))  # a photo's waves weaken as these grow
_ODD = np.tile(np.arange(WAVES) % 2 == 1, WAVES)  # a mirror changes the sign of these alone


def sketch(image: Image.Image) -> np.ndarray:
    """Of length 1, or all zero for a plain colour."""
    small = image.convert("L").resize((SIDE, SIDE), Image.Resampling.BOX)
    waves = (_COSINES @ np.asarray(small) @ _COSINES.T * _FREQUENCIES).ravel()
    length = np.linalg.norm(waves)
    return np.asarray(waves / length if length > 1 else 0 * waves, dtype=np.float32)


def near_copies(sketches: np.ndarray) -> np.ndarray:
    """[pairs, 2] numbers of rows."""
    pairs, random = [np.empty((0, 2), dtype=int)], np.random.default_rng(0)
    for _ in range(TREES if len(sketches) > LEAF else 1):
        for rows in _leaves(np.arange(len(sketches)), sketches, random):
            even, odd = (sketches[rows][:, waves].astype(np.float32) for waves in (~_ODD, _ODD))
            distances = 1 - even @ even.T - abs(odd @ odd.T)
            crowd = min(CROWD, len(rows) // 2)
            usual = np.partition(distances, crowd, axis=1)[:, crowd]
            near = distances < np.minimum(STANDING_OUT * usual, 1 - AGREEMENT)
            first, second = np.divmod(np.flatnonzero(near), len(rows))
            mutual = near[second, first] & (first < second)
            pairs.append(np.column_stack([rows[first[mutual]], rows[second[mutual]]]))
    return np.concatenate(pairs)


def _leaves(
    rows: np.ndarray, points: np.ndarray, random: np.random.Generator
) -> Iterator[np.ndarray]:
    if len(rows) <= LEAF:
        yield rows
        return
    way = (random.normal(size=WAVES**2) * ~_ODD).astype(np.float32)
    along = [points[part] @ way for part in np.array_split(rows, len(rows) // LEAF)]
    ordered = rows[np.argsort(np.concatenate(along), kind="stable")]
    for half in np.array_split(ordered, 2):
        yield from _leaves(half, points, random)
