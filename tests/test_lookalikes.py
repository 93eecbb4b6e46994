"""Competitions that `init` has never seen, from their files to a scored submission."""

import re
import shutil
import zipfile

import lookalikes
import numpy as np
import pandas as pd
import pytest
from helpers import edit_params, prepared, read_text_table
from stages import keep_models, medalist, run_stages, start

from src.data import archive
from src.workspace.errors import InputError
from src.workspace.params import Params

CASES = {
    "titanic": ({"metric": "accuracy", "categories": ["Name", "Ticket", "Embarked"]}, 0.8),
    "houses": ({"task": "regression", "dates": ["Sold"], "categories": ["Veneer"]}, 0.9),
    "pets": ({"task": "regression", "train_images": "train", "id": "Id"}, 0.6),
    "melanoma": ({"metric": "auc", "group": ["patient_id"], "test_images": "jpeg/test"}, 0.9),
    "leaves": ({"task": "classification", "metric": "qwk"}, 0.7),
    "one_hot": ({"task": "classification", "metric": "auc", "test_images": "images"}, 0.9),
    "several_labels": ({"task": "multilabel", "metric": "f1", "separator": " "}, 0.6),
    "catheters": ({"task": "multilabel", "metric": "auc", "group": ["PatientID"]}, 0.85),
    "biomass": ({"long": {"row": "image_path", "name": "target_name", "value": "target"}}, 0.5),
    "digits": ({"pixels": "pixel*", "numbered": True, "targets": {"Label": "label"}}, 0.9),
}


@pytest.mark.parametrize("name", CASES)
def test_a_look_alike_needs_no_file_edited(tmp_path, monkeypatch, capsys, name):
    (expected, least), data = CASES[name], tmp_path / "data"
    solution = getattr(lookalikes, name)(data)
    start(monkeypatch, tmp_path / "ws", data, *["--metric", "qwk"] * (name == "leaves"))
    found = Params().entry("competitions", "c")
    assert {key: found.get(key) for key in expected} == expected
    if name == "digits":
        edit_params(tmp_path / "ws", lambda p: p["models"]["vit"].update(folds=2, epochs=5))

    scores, submission = run_stages()
    assert "sharply" not in (said := capsys.readouterr().out) and "away" not in said
    sample = read_text_table(data / "sample_submission.csv")
    assert list(submission) == list(sample) and submission.iloc[:, 0].equals(sample.iloc[:, 0])
    assert scores["score"] > least
    if len(solution) > 3:
        solution.to_csv("solution.csv", index=False)
        said = medalist("score", "submissions/c.csv", "solution.csv", "--metric", found["metric"])
        assert float(said.split()[-1]) > least - 0.1


def test_init_marks_its_guesses_and_names_the_other_reading(tmp_path):
    lookalikes.leaves(tmp_path / "data")
    said = medalist("init", tmp_path / "a", "--data", tmp_path / "data")
    assert "accuracy (a guess; or qwk, f1: --metric)" in said and "a quantity: --metric" in said
    said = medalist("init", tmp_path / "b", "--data", tmp_path / "data", "--metric", "RMSE")
    assert "regression" in said and "a guess" not in said


def test_two_possible_targets_are_both_named_with_the_option(tmp_path):
    lookalikes.melanoma(data := tmp_path / "data")
    sample = data / "sample_submission.csv"
    for path, new in ((sample, "Predicted"), (data / "train.csv", "ill")):
        path.write_text(path.read_text().replace("target", new))
    said = medalist("init", tmp_path / "ws", "--data", data, ok=False)
    assert "ill, benign_malignant" in said and "--set targets=" in said
    assert prepared(data, targets="ill").form.header == ["image_name", "Predicted"]


def zipped(folder, path, inside=""):
    with zipfile.ZipFile(path, "w") as file:
        for each in sorted(folder.rglob("*")):
            file.write(each, inside + each.relative_to(folder).as_posix())
    return path


def test_a_zip_of_zips_gives_the_folders_rows(tmp_path):
    lookalikes.pets(data := tmp_path / "data")
    clean = prepared(data)
    for part, inside in (("train", "train/"), ("test", "")):
        zipped(data / part, data / f"{part}.zip", inside)
        shutil.rmtree(data / part)
    medalist("init", tmp_path / "ws", "--data", zipped(data, tmp_path / "my pets.zip", "pets/"))
    place = Params(tmp_path / "ws").entry("competitions", "my_pets")["data"]
    unpacked = prepared(tmp_path / "ws" / place)
    assert unpacked.train.images["hash"].equals(clean.train.images["hash"])
    assert unpacked.test.columns.equals(clean.test.columns)


@pytest.mark.parametrize("entry", ["../out.csv", "/out.csv", "a\\..\\..\\out.csv", "C:out.csv"])
def test_a_zip_entry_cannot_lead_outside(tmp_path, entry):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as file:
        file.writestr(entry, "id")
    said = medalist("init", tmp_path / "ws", "--data", tmp_path / "a.zip", ok=False)
    assert "leads outside" in said and [path.name for path in tmp_path.iterdir()] == ["a.zip"]


def test_a_zip_past_the_limit_is_refused_unopened(tmp_path, monkeypatch):
    lookalikes.titanic(tmp_path / "data")
    monkeypatch.setattr(archive, "MOST_BYTES", 1000)
    with pytest.raises(InputError, match="The limit is"):
        archive.unpack(zipped(tmp_path / "data", tmp_path / "a.zip"), tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_an_id_cannot_lead_outside(tmp_path):
    lookalikes.leaves(data := tmp_path / "data")
    lookalikes.scene(tmp_path / "private.jpg", 0)
    with open(data / "train.csv", "a") as table:
        table.write("../../private.jpg,1\n")
    with pytest.raises(InputError, match="has no image for 1"):
        prepared(data)


def resave(root, write):
    for path in root.glob("*.csv"):
        table = pd.read_csv(path, keep_default_na=False)
        path.unlink()
        write(table, path)


def dated(form, separator=",", decimal="."):
    def write(table, path):
        if "Sold" in table:
            table["Sold"] = pd.to_datetime(table["Sold"]).dt.strftime(form)
        table.to_csv(path, index=False, sep=separator, decimal=decimal)

    return write


def typed(table):
    return table.assign(**{"Sold": pd.to_datetime(table["Sold"])} if "Sold" in table else {})


def with_thousands(table, path):
    formats = {"Area": "{:,.1f}", "SalePrice": "${:,}.00"}
    cells = {name: table[name].map(form.format) for name, form in formats.items() if name in table}
    table.assign(**cells).to_csv(path, index=False)


def with_points(table, path):
    text = table.to_csv(index=False, sep=";", decimal=",")
    path.write_text(re.sub(r"(?m);(\d+)(\d{3})$", r";\1.\2", text))


def with_total(table, path):
    sums = table.select_dtypes("number").sum().to_frame().T.assign(Id="Total")
    pd.concat([table, sums][: 1 + (path.stem == "train")]).to_csv(path, index=False)


TWINS = {
    "points between thousands": with_points,
    "a total": with_total,
    "German": dated("%d.%m.%Y", ";", ","),
    "British": dated("%d/%m/%Y"),
    "American": dated("%m/%d/%y"),
    "in words": dated("%B %d, %Y"),
    "thousands": with_thousands,
    "capitals": lambda table, path: path.write_text(table.to_csv(index=False).upper()),
    "Parquet": lambda table, path: typed(table).to_parquet(path.with_suffix(".parquet")),
    "xlsx": lambda table, path: typed(table).to_excel(path.with_suffix(".xlsx"), index=False),
}


@pytest.mark.parametrize("form", TWINS)
def test_a_twin_gives_the_same_rows(tmp_path, form):
    lookalikes.houses(tmp_path)
    clean = prepared(tmp_path)
    resave(tmp_path, TWINS[form])
    twin = prepared(tmp_path)
    for ours, theirs in ((clean.train, twin.train), (clean.test, twin.test)):
        assert ours.columns.equals(theirs.columns.set_axis(ours.columns.columns, axis=1))
    assert (twin.truth.labels == clean.truth.labels).all()
    assert (twin.truth.folds == clean.truth.folds).all()
    assert set(twin.train.columns.iloc[:, -1]) == {"none", "stone", "brick", ""}


def test_dates_that_can_be_read_two_ways_are_asked_about(tmp_path):
    lookalikes.houses(tmp_path)
    resave(tmp_path, dated("01/%m/%Y"))
    with pytest.raises(InputError, match=r"'Sold'.*day_first"):
        prepared(tmp_path)
    assert set(prepared(tmp_path, day_first=True).train.columns["Sold"].dt.day) == {1}


def test_odd_ids_come_back_as_they_were(tmp_path, monkeypatch):
    lookalikes.houses(data := tmp_path / "data")
    odd = ["007", "7", "1e5", "1.0", "NA", "None", "=1+1"]
    for name in ("test.csv", "sample_submission.csv"):
        table = read_text_table(data / name)[: len(odd)].assign(Id=odd)
        table.rename(columns={"Id": "ID" if name == "test.csv" else "id"}).to_csv(
            data / name, index=False
        )
    start(monkeypatch, tmp_path / "ws", data)
    keep_models("column_linear")
    assert run_stages()[1]["id"].tolist() == odd


def test_ids_and_row_order_are_never_features(tmp_path):
    lookalikes.houses(tmp_path)
    for name, first in (("train.csv", 0), ("test.csv", 300)):
        table = read_text_table(tmp_path / name)
        rows = first + np.arange(len(table))
        extra = {"n": 2 * rows, "listing_id": rows[::-1], "ref": [f"x{n}" for n in rows]}
        table.assign(**extra).to_csv(tmp_path / name)
    assert list(prepared(tmp_path).train.columns) == ["Sold", "Area", "Veneer"]


def edited(root, **changes):
    for name, change in changes.items():
        change(read_text_table(root / f"{name}.csv")).to_csv(root / f"{name}.csv", index=False)
    return prepared(root)


def test_a_column_that_gives_the_target_away_is_named(tmp_path):
    lookalikes.houses(tmp_path)
    tax = lambda table: table.assign(tax=table["SalePrice"].astype(float) ** 0.9)  # noqa: E731
    notes = edited(tmp_path, train=tax, test=lambda t: t.assign(tax=t["Area"])).notes
    assert "'tax' gives 'SalePrice' away" in notes[0] and "from train in tax." in notes[1]


@pytest.mark.parametrize(("rows", "warned"), [(100, True), (5, False)])
def test_a_moved_column_is_named_unless_test_is_a_placeholder(tmp_path, rows, warned):
    lookalikes.houses(tmp_path, test=rows)
    notes = edited(tmp_path, test=lambda t: t.assign(Veneer="Glass", Area="1")).notes
    assert ["Area, Veneer" in note for note in notes] == [True] * warned


def test_identifiers_group_the_folds_only_where_test_does_not_share_them(tmp_path):
    lookalikes.melanoma(tmp_path)
    result = prepared(tmp_path)
    patients = read_text_table(tmp_path / "train.csv").set_index("image_name")["patient_id"]
    assert pd.Series(result.truth.folds, result.truth.ids).groupby(patients).nunique().max() == 1
    assert result.truth.groups.max() + 1 == 30 and "patient_id" not in result.train.columns
    shared = edited(tmp_path, test=lambda t: t.assign(patient_id=patients.to_numpy()[:24]))
    assert shared.truth.groups.max() + 1 == 120 and "patient_id" in shared.train.columns
