"""Decoding images, and the one source that models get them from."""

import io
import os
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd
from PIL import Image, ImageOps

from ..workspace.errors import InputError

CACHE_BYTES = 600 << 20
MOST_PIXELS = 250_000_000
Image.MAX_IMAGE_PIXELS = None  # our own limit, above the largest photos, takes its place
UNREADABLE = (OSError, ValueError, SyntaxError)


def open_image(
    path: Path | io.BytesIO, at_least: int | None = None, mode: str = "RGB"
) -> Image.Image:
    """Upright, on white. A large JPEG may come smaller, but with `at_least` pixels a side."""
    with Image.open(path) as file:
        if file.width * file.height > MOST_PIXELS:
            raise ValueError(f"it has more than the limit of {MOST_PIXELS:,} pixels")
        if at_least:
            file.draft(None, (at_least, at_least))
        image = ImageOps.exif_transpose(file)
    if image.mode.startswith("I"):  # 16-bit grey, which convert() would clip to white
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image.convert(mode)


@dataclass
class _Cache:
    pixels: dict[Hashable, np.ndarray] = field(default_factory=dict)
    bytes: int = 0
    owner: int = field(default_factory=os.getpid)  # a forked loader would fill a copy of its own

    @property
    def open(self) -> bool:
        return self.bytes < CACHE_BYTES and self.owner == os.getpid()


@dataclass(frozen=True)
class Images:
    """The images of some rows. Subsets share one cache, so folds decode an image once."""

    root: Path
    paths: Sequence[str | bytes]  # a generated image is given as the bytes of its file
    cache: _Cache = field(default_factory=_Cache)

    @classmethod
    def listed(cls, folder: Path, root: Path) -> Self:
        """The images that `prepare` listed in one of its folders."""
        return cls(root, pd.read_parquet(folder / "images.parquet")["path"].tolist())

    def __len__(self) -> int:
        return len(self.paths)

    def take(self, rows: np.ndarray) -> Self:
        return replace(self, paths=[self.paths[row] for row in rows])

    def open(self, row: int, at_least: int | None = None, mode: str = "RGB") -> Image.Image:
        source = self.paths[row]
        path = io.BytesIO(source) if isinstance(source, bytes) else self.root / source
        try:
            return open_image(path, at_least, mode)
        except UNREADABLE as error:
            raise InputError(
                f"{path} cannot be read as an image ({error}). Replace it or, if the data has "
                "moved, mend the competition's `data` in params.yaml."
            ) from None

    def scaled(
        self, row: int, side: int, interpolation: str, fit: str = "crop", keep: bool = False
    ) -> np.ndarray:
        """[height, width, 3] bytes, the shorter side at `side`. `keep` it if it is needed again."""

        def make() -> np.ndarray:
            image, method = self.open(row, side), Image.Resampling[interpolation.upper()]
            unit = min(image.size) if fit == "crop" else max(image.size)
            width, height = (max(side * length // unit, 1) for length in image.size)
            image = image.resize((side, side) if fit == "squash" else (width, height), method)
            return _padded(image, (side, side)) if fit == "pad" else np.asarray(image)

        return self._cached((self.paths[row], side, interpolation, fit), make, keep)

    def fitted(
        self, row: int, size: tuple[int, int], zoom: float | None, share: float, grey: bool
    ) -> np.ndarray:
        """[height, width, channels] bytes: the whole image, padded with the colour of its edge.

        It is scaled to fit, or by `zoom` if that is less, and then by `share`.
        """

        def make() -> np.ndarray:
            image = self.open(row, mode="L" if grey else "RGB")
            scale = share * min(size[0] / image.height, size[1] / image.width, zoom or np.inf)
            width, height = (max(round(scale * length), 1) for length in image.size)
            return _padded(image.resize((width, height), Image.Resampling.BILINEAR), size)

        return self._cached((self.paths[row], size, zoom, share, grey), make, keep=True)

    def _cached(self, key: Hashable, make: Callable[[], np.ndarray], keep: bool) -> np.ndarray:
        if key in self.cache.pixels:
            return self.cache.pixels[key]
        pixels = make()
        if keep and self.cache.open:
            self.cache.pixels[key] = pixels
            self.cache.bytes += pixels.nbytes
        return pixels


def _padded(image: Image.Image, size: tuple[int, int]) -> np.ndarray:
    edge = np.median(np.atleast_3d(np.asarray(image))[0], axis=0)
    canvas = Image.new(image.mode, size[::-1], tuple(map(int, edge)))
    canvas.paste(image, ((size[1] - image.width) // 2, (size[0] - image.height) // 2))
    return np.atleast_3d(np.asarray(canvas))


def centre(pixels: np.ndarray, side: int) -> np.ndarray:
    top, left = (round((length - side) / 2) for length in pixels.shape[:2])
    return pixels[top : top + side, left : left + side]
