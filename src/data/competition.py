"""A competition's entry in params.yaml: where its data is and how it is laid out."""

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, NonNegativeFloat, field_validator

from ..workspace.errors import InputError
from ..workspace.params import Settings

Names = Annotated[list[str], BeforeValidator(lambda v: v if isinstance(v, list) else [v])]


class Long(Settings):
    row: str
    """The column whose value the lines of one row share, such as the image."""
    name: str
    """The column that says which target a line is for."""
    value: str
    """The column of labels."""


class Competition(Settings):
    data: str
    """The data's folder, or a `.path` file that names it. Tables and images are relative to it."""
    kaggle: str | None = None
    """The last part of its address on Kaggle, if that is not this entry's key."""
    task: str
    """`regression`, `classification`, `multilabel` or `sequence`."""
    metric: str
    """What the competition is scored by: a name, or your own `.py` file in the workspace."""
    average: str = "macro"
    """Of the targets' or classes' scores: `macro`, `micro`, `weighted`, `binary`, `samples`."""
    weights: dict[str, NonNegativeFloat] = {}
    """How much a target or a class counts in the metric, where that is not 1."""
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
    image: str | None = None
    """The column that names a row's image, if the id does not."""
    pixels: str | None = None
    """Columns that are a grey square's pixels, line by line, as a pattern such as `pixel*`."""
    id: str = "id"
    """The column that names a row."""
    numbered: bool = False
    """The tables have no id column, so rows are known by their numbers."""
    targets: dict[str, str] = Field({"label": "label"}, min_length=1)
    """For each target, its name in the submission and its column in `train`."""
    separator: str = Field(" ", min_length=1)
    """What lies between several labels in one cell."""
    long: Long | None = None
    """For tables that have a line for each row and target."""
    categories: Names = []
    """Feature columns that hold categories or words. Any other holds numbers or dates."""
    dates: Names = []
    """Feature columns that hold dates."""
    day_first: bool | None = None
    """Whether 01/02/2024 is in February. By default, the other dates must show it."""
    ignore: Names = []
    """Columns that are never features, as patterns such as `*_sd`."""
    group: Names = []
    """Columns, such as a patient, whose rows must share a fold. They are not features."""
    molecules: str | None = None
    """A table with one column of more InChIs, for `drawings`. Its first 500,000 lines are read."""
    folds: int = Field(5, ge=2)
    """How many folds all models share."""
    holdout: int | None = Field(None, ge=10)
    """In place of `folds`: validate once, on about this many rows, and train on all the others."""
    folds_file: str | None = None
    """Your own folds: a table in the workspace, with the id and a column `fold`."""
    seed: int = Field(0, ge=0)
    """Decides which rows fall in which fold."""

    @field_validator("task", "metric", "average")
    @classmethod
    def _any_case(cls, name: str) -> str:
        return name if name.endswith(".py") else name.lower()

    @field_validator("targets", mode="before")
    @classmethod
    def _named_alike(cls, targets: Any) -> Any:
        if isinstance(targets, dict):
            return targets
        return {name: name for name in (targets if isinstance(targets, list) else [targets])}

    @property
    def key(self) -> str:
        """The column that names a row, once there is one line for each."""
        return self.long.row if self.long else self.id

    @property
    def has_images(self) -> bool:
        return bool(self.train_images or self.pixels)

    @property
    def own_files(self) -> list[str]:
        return [*filter(None, [self.folds_file]), *[self.metric] * self.metric.endswith(".py")]

    @property
    def pointer(self) -> Path | None:
        """The file that DVC follows in the folder's place, where that has too many files for it."""
        return Path(self.data) if self.data.endswith(".path") else None

    @property
    def folder(self) -> Path:
        """It may have gone."""
        return Path(self.pointer.read_text("utf-8-sig").strip() if self.pointer else self.data)

    @property
    def root(self) -> Path:
        self.check_place()
        return self.folder

    def check_place(self) -> None:
        if not self.folder.is_dir():
            mend = "write in that file" if self.pointer else "set the competition's `data` to"
            raise InputError(
                f"{self.pointer or 'params.yaml'} says that the data is in {self.folder}, but "
                f"there is no such folder. Move the data back, or {mend} where it is now."
            )
