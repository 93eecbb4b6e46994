"""From a competition's files to the checked rows, labels and folds that all models share."""

from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from .data.competition import Competition
from .data.folds import assign_folds, assign_holdout, duplicate_key, link, read_folds
from .data.image_files import is_image
from .data.likeness import near_copies
from .data.parts import Listed, Part, checked, list_test
from .data.schema import Schema
from .data.sources import Sources
from .data.submission import Form
from .data.table_files import read_table
from .guards import suspicions
from .tasks import Task, task_class
from .validation.truth import Truth
from .workspace.checkpoints import NOWHERE, Checkpoint
from .workspace.errors import InputError
from .workspace.files import staged_folder, write_manifest


@dataclass(frozen=True)
class Prepared:
    train: Part
    truth: Truth
    test: Part
    schema: Schema
    form: Form
    molecules: pd.DataFrame | None
    notes: list[str]  # what was noticed, for a person

    def save(self, train: Path, test: Path) -> None:
        with staged_folder(train) as train_folder, staged_folder(test) as test_folder:
            self.train.save(train_folder)
            self.truth.save(train_folder)
            if self.molecules is not None:
                self.molecules.to_parquet(train_folder / "molecules.parquet", index=False)
            self.test.save(test_folder)
            stored = {"form": asdict(self.form), "schema": asdict(self.schema), "notes": self.notes}
            write_manifest(test_folder, stored)


def prepare(competition: Competition, checkpoint: Checkpoint = NOWHERE) -> Prepared:
    sources = Sources(competition)
    table, key = sources.train, competition.key
    task, labels = read_labels(sources)
    schema = Schema.learn(competition, table, sources.features())
    columns = schema.read(table, key)
    paths = sources.image_paths(table, key, competition.train_images)

    order = columns.index.argsort()  # so that the order of the file's rows changes nothing
    columns, labels = columns.iloc[order], labels[order]
    paths = [paths[row] for row in order] if paths else []
    ids = columns.index.tolist()

    form = _form(sources, task, ids[0])
    # A sample that the task cannot fill is found now, not after the training.
    task.cells(form.cells, np.zeros((0, len(task.outputs))), labels[:0])
    listed, form = list_test(sources, schema, form)
    train, test = checked(sources.root, schema, [Listed(columns, paths), listed], checkpoint)

    copies = _copies(train, competition)
    named = [
        pd.Series(table.categories(name)[order]).replace("", None) for name in competition.group
    ]
    groups = link(len(ids), [pd.Series(copies), *named])
    folds = _folds(sources, task, labels, ids, groups)
    truth = Truth(task, np.array(ids, dtype=object), labels, folds, groups)
    notes = suspicions(train.columns, test.columns if sources.real_test else None, truth, copies)
    return Prepared(train, truth, test, schema, form, sources.molecules(), notes)


def read_labels(sources: Sources) -> tuple[Task, np.ndarray]:
    settings, sample = sources.competition, sources.sample
    cells = [name for name in sample.columns if name != sources.id_of(sample)] if sample else []
    return task_class(settings).read(settings, sources.train, cells)


def _form(sources: Sources, task: Task, an_id: str) -> Form:
    settings, sample = sources.competition, sources.sample
    if (listed := sample or sources.test) and len(listed.cells):
        an_id = listed.text(sources.id_of(listed)).iloc[0]
    cells = [settings.long.value] if settings.long else task.default_cells(settings.targets)
    header, id = (
        (sample.columns, sources.id_of(sample)) if sample else ([settings.id, *cells], settings.id)
    )
    if settings.long and sample and len(header) != 2:
        raise InputError(f"{sample.path}: with `long`, it needs the id and one other column.")
    return Form(header, id, not is_image(an_id), list(settings.targets) if settings.long else [])


def _copies(train: Part, competition: Competition) -> np.ndarray:
    """A number for each row, which it shares with its copies and its photo's near copies."""
    strings, chained = competition.task == "sequence", competition.has_images or competition.group
    keys = duplicate_key(train.columns, strings, bool(chained))
    pairs = None
    if len(train.images):
        keys.append(train.images["hash"])
    if train.sketches is not None and len(train.sketches):
        pairs = near_copies(train.sketches)
    return link(len(train.columns), keys, pairs)


def _folds(
    sources: Sources, task: Task, labels: np.ndarray, ids: list[str], groups: np.ndarray
) -> np.ndarray:
    settings, count = sources.competition, groups.max() + 1
    if settings.folds_file:
        return read_folds(read_table(Path(settings.folds_file)), settings.key, ids)
    if count < max(settings.folds, 4) or len(ids) < 2 * settings.folds:
        raise InputError(
            f"{sources.train.path} has {count} unrelated rows or groups, too few for "
            f"{settings.folds} folds. Add rows, or lower `folds` in params.yaml."
        )
    if settings.holdout:
        return assign_holdout(groups, task.strata(labels), settings.holdout, settings.seed)
    return assign_folds(groups, task.strata(labels), settings.folds, settings.seed)
