"""A small PlantTraits2024: drawn plants whose traits follow the picture, weather and soil."""

from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image, ImageDraw

from . import Demo

WEATHER = [
    "WORLDCLIM_BIO1_annual_mean_temperature",
    "WORLDCLIM_BIO12_annual_precipitation",
    "WORLDCLIM_BIO13.BIO14_delta_precipitation_of_wettest_and_dryest_month",
    "WORLDCLIM_BIO15_precipitation_seasonality",
    "WORLDCLIM_BIO4_temperature_seasonality",
    "WORLDCLIM_BIO7_temperature_annual_range",
]
DEPTHS = ["0.5cm", "5.15cm", "15.30cm", "30.60cm", "60.100cm", "100.200cm"]
SOILS = ["bdod", "cec", "cfvo", "clay", "nitrogen", "ocd", "phh2o", "sand", "silt", "soc"]
SOIL = [f"SOIL_{soil}_{depth}_mean_0.01_deg" for soil in SOILS for depth in DEPTHS]
SOIL += ["SOIL_ocs_0.30cm_mean_0.01_deg"]
MONTHS = range(1, 13)
SATELLITE = [
    f"MODIS_2000.2020_monthly_mean_surface_reflectance_band_0{band}_._month_m{month}"
    for month in MONTHS
    for band in range(1, 6)
] + [
    f"VOD_{band}_multiyear_mean_m{month:02}"
    for band in ("C_2002_2018", "Ku_1987_2017", "X_1997_2018")
    for month in MONTHS
]
# A trait's median, its spread on the log scale, and how it follows each hidden cause:
# the plant's height, leaf size and greenness; warmth and rain; the soil's richness and acidity.
TRAITS = {
    "X4": (0.5, 0.2, [1, 0, 0, 1, 0, 0, 0.7]),
    "X11": (15, 0.4, [0, 0.7, 1, 0, 1, 0.7, 0]),
    "X18": (1, 0.9, [1.5, 0, 0, 0, 0.7, 0.5, 0]),
    "X26": (2, 1.0, [0.7, 1, 0, 0.7, 0, 0, 0.7]),
    "X50": (1.5, 0.3, [0, 0, 1, -0.7, 0, 1, 0]),
    "X3112": (700, 0.8, [0, 1.5, 0, 0, 0.7, 0.7, 0]),
}
SUBMITTED = ["X4", "X11", "X18", "X50", "X26", "X3112"]  # in the real competition's order


def generate(demo: Demo, folder: Path) -> None:
    random = np.random.default_rng(demo.seed)
    count = demo.train + demo.test
    ids = 100_000_000 + random.choice(100_000_000, count, replace=False)
    causes = random.uniform(-1, 1, (count, 7))

    def measured(names: list[str], hidden: np.ndarray, noise: float) -> pd.DataFrame:
        signal = hidden @ random.normal(size=(hidden.shape[1], len(names)))
        values = 100 + 20 * (signal + noise * random.normal(size=signal.shape))
        return pd.DataFrame(values.round(2), index=pd.Index(ids, name="id"), columns=names)

    satellite = measured(SATELLITE, causes[:, 3:5], 2)
    satellite = satellite.mask(random.random(satellite.shape) < 0.01)
    parts = [measured(WEATHER, causes[:, 3:5], 0.2), measured(SOIL, causes[:, 5:], 0.8), satellite]
    columns = pd.concat(parts, axis=1)
    traits = pd.DataFrame(index=columns.index)
    for name, (median, spread, follows) in TRAITS.items():
        signal = causes @ follows / np.linalg.norm(follows) * 3**0.5
        traits[name] = (median * np.exp(spread * (signal + 0.3 * random.normal(size=count)))).round(
            4
        )

    train, test = slice(demo.train), slice(demo.train, None)
    labelled = [columns, traits.add_suffix("_mean"), (0.1 * traits).round(4).add_suffix("_sd")]
    pd.concat(labelled, axis=1).iloc[train].to_csv(folder / "train.csv")
    columns.iloc[test].to_csv(folder / "test.csv")
    traits[SUBMITTED].iloc[test].to_csv(folder / "solution.csv")
    (0 * traits[SUBMITTED]).iloc[test].to_csv(folder / "sample_submission.csv")
    for name, part in (("train_images", train), ("test_images", test)):
        (folder / name).mkdir()
        for id, looks in zip(ids[part], causes[part], strict=True):
            _draw(random, *looks[:3]).save(folder / name / f"{id}.jpeg", quality=90)


def _draw(random: np.random.Generator, height: float, leaf: float, green: float) -> Image.Image:
    """A stem with pairs of leaves. The three looks run from -1 to 1."""
    image = Image.new("RGB", (128, 128), tuple(random.integers((170, 200, 225), (200, 225, 255))))
    pen = ImageDraw.Draw(image)
    pen.rectangle((0, 116, 128, 128), fill=(110, 80, 50))
    x, top, reach = random.uniform(48, 80), 52 - 38 * height, 20 + 12 * leaf
    colour = (int(110 - 80 * green), int(150 - 25 * green), 40)
    pen.line((x, 118, x, top), fill=(70, 90, 30), width=3)
    for y in np.arange(top, 104, 18):
        for left in (x - reach, x):
            middle = y + random.uniform(-2, 2)
            box = (left, middle - reach / 4, left + reach, middle + reach / 4)
            pen.ellipse(box, fill=colour, outline=(40, 70, 20))
    return image
