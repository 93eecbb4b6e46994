"""A competition's entry in params.yaml: where its data is and how it is laid out."""

from pathlib import Path
from typing import Literal

from pydantic import Field

from ..workspace.errors import InputError
from ..workspace.params import Settings


class Competition(Settings):
    data: str
    """The data's folder. The other paths are relative to it."""
    task: str
    """`regression`, `classification` or `sequence`."""
    metric: str
    """What the competition is scored by."""
    labels: Literal["table", "folders", "names"] = "table"
    """Labels are in the `train` table, are the images' folders, or start the images' names."""
    train: str | None = None
    """The table of labels and feature columns."""
    test: str | None = None
    """The table of test rows."""
    sample: str | None = None
    """The sample submission, which sets the ids, the columns and their order."""
    train_images: str | None = None
    """The folder of training images, searched at any depth."""
    test_images: str | None = None
    """The folder of test images."""
    id: str = "id"
    """The column that names a row and its image."""
    numbered: bool = False
    """The tables have no id column, so rows are known by their numbers."""
    targets: dict[str, str] = Field({"label": "label"}, min_length=1)
    """For each target, its name in the submission and its column in `train`."""
    ignore: list[str] = []
    """Columns that are never features, as patterns such as `*_sd`."""
    group: str | None = None
    """A column, such as a patient, whose rows must share a fold. It is not a feature."""
    molecules: str | None = None
    """A table with one column of more InChIs, for `drawings`."""
    folds: int = Field(5, ge=2)
    """How many folds all models share."""
    seed: int = Field(0, ge=0)
    """Decides which rows fall in which fold."""

    @property
    def reads_text(self) -> bool:
        return self.task == "sequence"

    @property
    def root(self) -> Path:
        self.check_place()
        return Path(self.data)

    def check_place(self) -> None:
        if not Path(self.data).is_dir():
            raise InputError(
                f"params.yaml says that the data is in {self.data}, but there is no such folder. "
                "Move the data back, or set the competition's `data` to where it is now."
            )
