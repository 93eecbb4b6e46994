"""The files that make an export a Kaggle data set, with a notebook that runs it offline."""

from pathlib import Path

from ..workspace.files import write_json

NOTEBOOK = """\
import subprocess, sys
from pathlib import Path

def find(pattern):
    inputs = Path("/kaggle/input")
    return next(path for depth in range(4) for path in inputs.glob("*/" * depth + pattern))

export, data = find("competition.json").parent, find({competition!r})
if (export / "wheels").is_dir():
    wheels = ["--no-index", "--find-links", export / "wheels", "-r", export / "requirements.txt"]
    subprocess.run([sys.executable, "-m", "pip", "install", "--quiet", *wheels], check=True)
subprocess.run([sys.executable, export / "predict.py", data, "-o", "submission.csv"], check=True)
"""


def write_kaggle_files(folder: Path, competition: str, user: str) -> None:
    slug = f"medalist-{competition.lower().replace('_', '-')}"[:41].rstrip("-")
    cell: dict[str, object] = {
        "cell_type": "code",
        "id": "predict",
        "metadata": {},
        "execution_count": None,
    }
    notebook = {
        "cells": [cell | {"outputs": [], "source": NOTEBOOK.format(competition=competition)}],
        "metadata": {"kernelspec": {"name": "python3", "display_name": "Python 3"}},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    dataset = {"id": f"{user}/{slug}", "title": slug, "licenses": [{"name": "other"}]}
    kernel = {
        "id": f"{user}/{slug}-notebook",
        "title": f"{slug}-notebook",
        "code_file": "notebook.ipynb",
        "language": "python",
        "kernel_type": "notebook",
        "is_private": True,
        "enable_gpu": False,
        "enable_internet": False,
        "dataset_sources": [dataset["id"]],
        "competition_sources": [competition],
    }
    write_json(folder / "notebook.ipynb", notebook)
    write_json(folder / "dataset-metadata.json", dataset)
    write_json(folder / "kernel-metadata.json", kernel)
