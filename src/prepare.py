"""From a competition's files to the checked rows, labels and folds that all models share."""

from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from .data.competition import Competition
from .data.folds import assign_folds, duplicate_key, link
from .data.image_files import fingerprint, is_image
from .data.sources import Sources, feature_frame
from .data.submission import Form
from .tasks import Task, task_class
from .validation.truth import Truth
from .workspace.errors import InputError
from .workspace.files import staged_folder, write_manifest


@dataclass(frozen=True)
class Part:
    columns: pd.DataFrame  # indexed by id
    images: pd.DataFrame  # a path and a hash for each row, or no rows

    def save(self, folder: Path) -> None:
        self.columns.reset_index(names="_id").to_parquet(folder / "rows.parquet", index=False)
        self.images.to_parquet(folder / "images.parquet", index=False)


@dataclass(frozen=True)
class Prepared:
    train: Part
    truth: Truth
    test: Part
    form: Form
    molecules: pd.DataFrame | None

    def save(self, train: Path, test: Path) -> None:
        with staged_folder(train) as train_folder, staged_folder(test) as test_folder:
            self.train.save(train_folder)
            self.truth.save(train_folder)
            if self.molecules is not None:
                self.molecules.to_parquet(train_folder / "molecules.parquet", index=False)
            self.test.save(test_folder)
            write_manifest(test_folder, asdict(self.form))


def prepare(competition: Competition) -> Prepared:
    sources = Sources(competition)
    table, sample = sources.train, sources.sample
    task, labels = read_labels(sources)

    features = sources.features()
    columns = feature_frame(table, competition.id, features, competition.reads_text)
    order = columns.index.argsort()  # so that the order of the file's rows changes nothing
    columns, labels = columns.iloc[order], labels[order]
    ids = columns.index.tolist()
    paths = sources.image_paths(ids, competition.train_images, table)

    test_ids = sources.test_ids(bare=not is_image(ids[0]))
    bare = not is_image((test_ids or ids)[0])
    if sample:
        form = Form(sample.columns, sources.id_of(sample), bare)
    else:
        header = [competition.id, *task.default_cells(competition.targets)]
        form = Form(header, competition.id, bare)
    _rehearse_submission(task, labels, form)

    test_columns = sources.test_columns(test_ids, features)
    if paths and test_ids and competition.test_images is None:
        raise InputError("Train has images and test has none. Set `test_images` in params.yaml.")
    test_paths = sources.image_paths(test_ids, competition.test_images, sample or sources.test)
    images = fingerprint(sources.root, paths + test_paths)
    train = Part(columns, images.iloc[: len(paths)])

    keys = duplicate_key(columns)
    if paths:
        keys.append(train.images["hash"])
    if competition.group:
        keys.append(table.filled(competition.group).iloc[order])
    groups = link(len(ids), keys)
    if groups.max() + 1 < 2 * competition.folds:
        raise InputError(
            f"{table.path} has {groups.max() + 1} unrelated rows or groups, too few for "
            f"{competition.folds} folds. Add rows, or lower `folds` in params.yaml."
        )
    folds = assign_folds(groups, task.strata(labels), competition.folds, competition.seed)
    truth = Truth(task, np.array(ids), labels, folds, groups)
    test = Part(test_columns, images.iloc[len(paths) :])
    return Prepared(train, truth, test, form, sources.molecules())


def read_labels(sources: Sources) -> tuple[Task, np.ndarray]:
    settings, sample = sources.competition, sources.sample
    cells = [name for name in sample.columns if name != sources.id_of(sample)] if sample else []
    task = task_class(settings.task, settings.metric, "params.yaml")
    return task.read(settings.metric, sources.train, settings.targets, cells)


def _rehearse_submission(task: Task, labels: np.ndarray, form: Form) -> None:
    """A sample that the task cannot fill is found now, not after the training."""
    task.cells(form.cells, np.zeros((0, len(task.outputs))), labels[:0])
