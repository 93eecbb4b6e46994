"""Draw a competition's extra molecules, as more training rows."""

import sys

import numpy as np
import pandas as pd

from src.chem.drawing import draw
from src.data.drawings import Drawings, save_drawings
from src.workspace.errors import InputError, reported, some
from src.workspace.files import staged_folder
from src.workspace.params import Params
from src.workspace.paths import Paths


def main(key: str) -> None:
    settings = Params().read("drawings", key, Drawings)
    paths = Paths(settings.competition)
    molecules = pd.read_parquet(paths.train / "molecules.parquet")
    molecules = molecules[molecules["label"].str.len() <= settings.longest]
    if molecules.empty:
        raise InputError(f"params.yaml: drawings.{key}.longest leaves no molecule. Raise it.")
    order = np.random.default_rng(settings.seed).permutation(len(molecules))
    table = molecules.iloc[np.resize(order, settings.count)]
    table = table.assign(png=draw(table["label"].tolist(), settings.bond, settings.seed))
    failed = table["png"].isna()
    where = f"{settings.competition}'s `molecules`"
    if failed.all():
        raise InputError(f"RDKit can read nothing in {where}. List InChIs there.")
    if failed.any():
        lines = some(sorted(set(table["line"][failed])))
        print(f"RDKit cannot read lines {lines} of {where}, which are left out.")
    with staged_folder(paths.drawings / key) as folder:
        save_drawings(folder, settings, table.loc[~failed, ["label", "png"]])
    print(f"{key}: {(~failed).sum()} drawings")


if __name__ == "__main__":
    with reported():
        main(sys.argv[1])
