"""Competitions of any size, in the layouts of PlantTraits2024 and BMS."""

import io
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image

TRAITS = ["X4", "X11", "X18", "X26", "X50", "X3112"]
COLUMNS = {"WORLDCLIM": 6, "SOIL": 61, "MODIS": 60, "VOD": 36}
NATURE = 24  # numbers that decide a species' looks and its habitat


def plants(root: Path, train: int, test: int) -> None:
    """As in the real set, a species has three rows on average, and they share their labels.

    Half of a trait follows from three factors of the species' nature, and half is its own.
    """
    random, count = np.random.default_rng(0), train + test
    natures = random.normal(size=(train // 2, NATURE))
    factors = np.tanh(natures @ random.normal(size=(NATURE, 3)) / NATURE**0.5)
    traits = factors @ random.normal(size=(3, 6)) + random.normal(size=(len(natures), 6))
    commonness = random.lognormal(0, 1.3, len(natures))
    species = random.choice(len(natures), count, p=commonness / commonness.sum())

    names = [f"{source}_{number}" for source, width in COLUMNS.items() for number in range(width)]
    habitats = natures[species, :8] + 0.5 * random.normal(size=(count, 8))
    columns = habitats @ random.normal(size=(8, len(names))) + random.normal(size=(count, 163))
    table = pd.DataFrame(columns.round(4), pd.RangeIndex(count, name="id"), names)
    labels = pd.DataFrame(np.exp(0.25 * traits[species]).round(5), table.index, TRAITS)
    for part in ("train_images", "test_images"):
        (root / part).mkdir(parents=True)
    table.join(labels.add_suffix("_mean"))[:train].to_csv(root / "train.csv")
    table[train:].to_csv(root / "test.csv")
    (0 * labels[train:]).to_csv(root / "sample_submission.csv")

    files = [root / f"{'train' if n < train else 'test'}_images/{n}.jpeg" for n in range(count)]
    looks = natures[species] + 0.4 * random.normal(size=(count, NATURE))
    with ProcessPoolExecutor() as pool:
        list(pool.map(_photo, files, looks, chunksize=200))


def _photo(file: Path, looks: np.ndarray) -> None:
    """Patches of colour that the looks decide, some of its own, and grain for a photo's weight."""
    own = np.random.default_rng(int(file.stem)).normal(0, 12, (12, 12, 3))
    colours = 120 + 35 * np.kron(np.resize(looks, (3, 3, 3)), np.ones((4, 4, 1))) + own
    image = Image.fromarray(colours.clip(0, 225).astype(np.uint8))
    image = image.resize((512, 512), Image.Resampling.BILINEAR)
    Image.fromarray(np.asarray(image) + _grain()).save(file, quality=80)


@cache
def _grain() -> np.ndarray:
    return np.random.default_rng(0).integers(0, 30, (512, 512, 1), dtype=np.uint8)


def drawings(root: Path, train: int, test: int) -> None:
    """A few thousand molecules, each drawn many times over with other specks."""
    from medalist.chem.drawing import draw
    from medalist.demo.molecules import invent

    random, count = np.random.default_rng(0), train + test
    drawn = list(filter(None, draw(invent(random, min(count // 50, 4000)), (25, 29), 0)))
    ids = [f"{number:012x}" for number in random.choice(16**12, count, replace=False)]
    sources = [drawn[row % len(drawn)] for row in range(count)]
    files = [
        root.joinpath("train" if row < train else "test", *id[:3], f"{id}.png")
        for row, id in enumerate(ids)
    ]
    with ProcessPoolExecutor() as pool:
        list(pool.map(_specked, files, [each.png for each in sources], chunksize=500))
    table = pd.DataFrame({"image_id": ids, "InChI": [each.label for each in sources]})
    table[:train].to_csv(root / "train_labels.csv", index=False)
    table[train:].assign(InChI="InChI=1S/H2O/h1H2").to_csv(
        root / "sample_submission.csv", index=False
    )


def _specked(file: Path, png: bytes) -> None:
    image = Image.open(io.BytesIO(png)).copy()
    for place in np.random.default_rng(int(file.stem, 16)).integers(image.size, size=(3, 2)):
        image.putpixel(place.tolist(), 0)
    file.parent.mkdir(parents=True, exist_ok=True)
    image.save(file, compress_level=1)
