"""Writing an export: the code, the ensemble's weights, and the list of what they need."""

import shutil
import sys
from importlib.metadata import version
from pathlib import Path

from ..backbones.weights import BUNDLED, weights_file
from ..data.competition import Competition
from ..predictor import Predictor
from ..tasks.sequence import are_molecules
from ..validation.truth import Truth
from ..workspace.files import read_manifest, write_json, write_manifest, write_text
from ..workspace.paths import Paths
from .kaggle import write_kaggle_files

ALWAYS = [
    "numpy",
    "pandas",
    "pillow",
    "pyarrow",
    "pydantic",
    "python-Levenshtein",
    "rich",
    "ruamel.yaml",
    "safetensors",
]


def export(name: str, competition: Competition, folder: Path, user: str) -> list[str]:
    """From the workspace's folder. Returns the packages that it needs."""
    paths = Paths(name)
    predictor = Predictor(paths)
    unused = shutil.ignore_patterns(
        "__pycache__", "commands", "demo", "layout", "presets", "report"
    )
    shutil.copytree("src", folder / "src", ignore=unused)
    shutil.copyfile("pipeline/offline.py", folder / "predict.py")
    write_json(folder / "competition.json", {name: competition.model_dump(exclude={"data"})})

    files = [
        paths.ensemble / "manifest.json",
        paths.test / "manifest.json",
        paths.test / "rows.parquet",
    ]
    files += [paths.embeddings / key / "manifest.json" for key in predictor.embedding_keys]
    for member in predictor.members:
        files += [member.folder / "manifest.json", *member.folder.glob("*.safetensors")]
    for path in files:
        _copy(path, folder / path)
    for key in predictor.embedding_keys:
        backbone = read_manifest(paths.embeddings / key)["settings"]["backbone"]
        _copy(weights_file(backbone), folder / BUNDLED / f"{backbone}.safetensors")
    outside = {}
    for number, (key, test) in enumerate(predictor.outside.items()):
        if test:
            outside[key] = f"outside/{number}{Path(test).suffix}"
            _copy(Path(test), folder / outside[key])
    write_manifest(folder / paths.ensemble, read_manifest(paths.ensemble) | {"outside": outside})

    packages = _packages(predictor, competition)
    pins = (f"{each}=={version(each).partition('+')[0]}\n" for each in packages)
    write_text(folder / "requirements.txt", "".join(pins))
    write_kaggle_files(folder, competition.kaggle or name, user)
    return packages


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)


def _packages(predictor: Predictor, competition: Competition) -> list[str]:
    for member in predictor.members:
        predictor.model(member)  # imports what it needs
    needed: set[str] = {each for each in ("torch", "timm") if each in sys.modules}
    if predictor.embedding_keys:
        needed |= {"torch", "timm"}
    if competition.task == "sequence" and are_molecules(Truth.load(predictor.paths.train).labels):
        needed.add("rdkit")
    if any(
        str(table).lower().endswith(".xlsx") for table in (competition.test, competition.sample)
    ):
        needed.add("openpyxl")
    return sorted([*ALWAYS, *needed])
