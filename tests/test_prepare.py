"""Layouts, files as people save them, and bad input."""

import unicodedata

import numpy as np
import pandas as pd
import pytest
from helpers import make_class_folders, make_regression, photo, prepared, read_text_table
from PIL import Image

from src.data.image_files import locate
from src.data.images import Images, centre, open_image
from src.workspace.errors import InputError


@pytest.fixture
def root(tmp_path):
    return make_regression(tmp_path)


def change(path, edit):
    edit(read_text_table(path)).to_csv(path, index=False)


def test_a_regression_is_recognised(root):
    result = prepared(root)
    assert result.truth.task.outputs == ["weight", "height"]
    assert list(result.train.columns) == ["rain", "sun"]  # test lacks height_sd
    assert result.test.columns.index.tolist() == [f"{row:03}" for row in range(69, 59, -1)]


SAVED_AS = {
    "byte-order mark": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "tabs": lambda text: text.replace(",", "\t"),
    "decimal commas": lambda text: text.replace(",", ";").replace(".", ","),
    "a title": lambda text: "Field survey\n\n" + text,
    "empty rows": lambda text: text.replace("\n", "\n,,,,,\n\n", 3),
    "spaces": lambda text: text.replace(",", " , "),
    "capitals": lambda text: text.upper(),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_table_as_people_save_it_reads_as_the_clean_one(root, form):
    clean, path = prepared(root), root / "train.csv"
    path.write_text(SAVED_AS[form](path.read_text()), encoding="utf-8", newline="")
    saved = prepared(root)
    assert (saved.truth.labels == clean.truth.labels).all()
    assert (saved.truth.ids == clean.truth.ids).all()
    assert (saved.test.columns.to_numpy() == clean.test.columns.to_numpy()).all()


def test_missing_feature_values_are_ordinary(root):
    change(root / "train.csv", lambda t: t.assign(sun=["", "NA", *t["sun"][2:]]))
    assert prepared(root).train.columns["sun"].isna().sum() == 2


def cell(row, column, value):
    return lambda table: table.assign(**{column: table[column].mask(table.index == row, value)})


@pytest.mark.parametrize(
    ("file", "edit", "message"),
    [
        ("train.csv", cell(5, "id", "002"), r"train.csv, lines 4, 7: the id '002' is repeated"),
        ("train.csv", cell(5, "rain", "wet"), r"train.csv, line 7 .*'rain': 'wet' is not a number"),
        ("test.csv", cell(0, "rain", "wet"), r"test.csv, line 2 .*'rain': 'wet' is not a number"),
        ("train.csv", cell(5, "weight", ""), r"train.csv, line 7 .*'weight': '' is missing"),
        ("train.csv", cell(5, "id", "999"), r"train_images has no image .* 999\. Add"),
        ("train.csv", lambda t: t.drop(columns="weight"), r"train.csv has no column for weight"),
        ("test.csv", lambda t: t[1:], r"test.csv has no row for 060"),
    ],
)
def test_a_bad_table_is_named_with_its_place(root, file, edit, message):
    change(root / file, edit)
    with pytest.raises(InputError, match=message):
        prepared(root)


def test_all_broken_images_are_listed_at_once(root):
    (root / "train_images/003.png").write_text("not a picture")
    cut = root / "test_images/061.png"
    cut.write_bytes(cut.read_bytes()[:200])
    with pytest.raises(InputError, match=r"train_images/003.png, test_images/061.png\. Replace"):
        prepared(root)


def test_images_come_upright_on_white_and_in_eight_bits(tmp_path):
    turned = Image.Exif()
    turned[0x0112] = 6
    Image.new("RGB", (8, 4)).save(tmp_path / "a.jpg", exif=turned)
    Image.new("RGBA", (4, 4), (0, 0, 0, 0)).save(tmp_path / "b.png")
    Image.fromarray(np.full((4, 4), 0x8000, dtype=np.uint16)).save(tmp_path / "c.png")
    assert open_image(tmp_path / "a.jpg").size == (4, 8)
    assert open_image(tmp_path / "b.png").getpixel((0, 0)) == (255, 255, 255)
    assert open_image(tmp_path / "c.png").getpixel((0, 0)) == (128, 128, 128)


def test_class_folders_keep_their_spelling_and_shed_stray_files(tmp_path):
    make_class_folders(tmp_path, {"None": 6, "007": 6, "1": 1})
    photo(tmp_path / "__MACOSX/None/._0x0.png", 0)
    for stray in (".DS_Store", "README.md", "None/Thumbs.db", "None/._0x0.png"):
        (tmp_path / stray).write_text("stray")
    truth = prepared(tmp_path).truth
    assert truth.task.outputs == ["007", "1", "None"]
    assert np.bincount(truth.labels).tolist() == [6, 1, 6]


def test_class_folders_beside_a_flat_test_folder(tmp_path):
    make_class_folders(tmp_path / "train", {"cat": 6, "dog": 6})
    photo(tmp_path / "test/x.png", 1)
    (tmp_path / "sample_submission.csv").write_text("file,species\nx.png,cat\n")
    result = prepared(tmp_path)
    assert result.form.header == ["file", "species"]
    assert result.test.images["path"].tolist() == ["test/x.png"]


@pytest.mark.parametrize("name", ["{}{}.png", "{}.{}.png", "{}_{:03}.PNG", "{} ({}).png"])
def test_names_that_start_with_the_class(tmp_path, name):
    for row in range(12):
        photo(tmp_path / name.format(["bird", "sea_fish"][row % 2], row), row)
    assert prepared(tmp_path).truth.task.outputs == ["bird", "sea_fish"]


def labelled_photos(root, labels, header, extension=""):
    for row in range(len(labels)):
        photo(root / f"train/{row}.png", row)
    photo(root / "test/t.png", 99)
    ids = [f"{row}{extension}" for row in range(len(labels))]
    pd.DataFrame({"id": ids, "breed": labels}).to_csv(root / "labels.csv", index=False)
    cells = ",0" * header.count(",")
    (root / "sample_submission.csv").write_text(f"{header}\nt{extension}{cells}\n")
    return root


@pytest.mark.parametrize("extension", ["", ".png"])
def test_a_class_that_only_the_sample_names_is_an_output(tmp_path, extension):
    task = prepared(labelled_photos(tmp_path, ["a", "b"] * 6, "id,c,b,a", extension)).truth.task
    assert (task.outputs, task.metric) == (["a", "b", "c"], "log_loss")


@pytest.mark.parametrize(
    ("labels", "message"),
    [(["a"] * 12, "every row is of the class 'a'"), (["a", "b", ""] * 4, r"line 4 \(2\).*empty")],
)
def test_bad_labels_are_named(tmp_path, labels, message):
    with pytest.raises(InputError, match=message):
        prepared(labelled_photos(tmp_path, labels, "id,breed"))


def test_an_empty_class_folder_is_named(tmp_path):
    (make_class_folders(tmp_path, {"cat": 6, "dog": 6}) / "owl").mkdir()
    with pytest.raises(InputError, match="owl has no images"):
        prepared(tmp_path)


def test_one_class_folder_is_named(tmp_path):
    with pytest.raises(InputError, match="cat: every row is of the class"):
        prepared(make_class_folders(tmp_path, {"cat": 12}))


@pytest.mark.parametrize(
    ("name", "mode", "format"),
    [
        ("a.JPG", "CMYK", "JPEG"),
        ("b é.png", "P", "PNG"),
        ("c.jpg", "RGB", "PNG"),
        ("d.tif", "RGB", "TIFF"),
        ("e.webp", "RGB", "WEBP"),
    ],
)
def test_an_image_as_people_save_it_looks_like_the_clean_one(tmp_path, name, mode, format):
    Image.new("RGB", (9, 6), (204, 51, 0)).convert(mode).save(tmp_path / name, format)
    (found,) = locate([unicodedata.normalize("NFD", name).lower()], tmp_path, tmp_path)
    assert np.asarray(open_image(tmp_path / found)) == pytest.approx(
        np.broadcast_to([204, 51, 0], (6, 9, 3)), abs=4
    )


@pytest.mark.parametrize(
    ("fit", "shape", "share"),
    [("crop", (8, 16), 0), ("pad", (8, 8), 1 / 32), ("squash", (8, 8), 1 / 16)],
)
def test_an_image_is_cropped_padded_or_squashed(tmp_path, fit, shape, share):
    image = Image.new("RGB", (32, 16))
    image.paste("white", (0, 8, 4, 16))
    image.save(tmp_path / "a.png")
    pixels = Images(tmp_path, ["a.png"]).scaled(0, 8, "box", fit)
    assert pixels.shape[:2] == shape and centre(pixels, 8).mean() / 255 == share


@pytest.mark.parametrize(
    ("limit", "message"),
    [
        ("src.data.images.MOST_PIXELS", r"0.png \(it has more than the limit"),
        ("src.data.table_files.MOST_COLUMNS", "columns, and the limit is 1"),
        ("src.tasks.classification.MOST_CLASSES", "classes, and the limit is 1"),
    ],
)
def test_input_past_a_limit_is_refused(tmp_path, monkeypatch, limit, message):
    labelled_photos(tmp_path, ["a", "b"] * 6, "id,breed")
    monkeypatch.setattr(limit, 1)
    with pytest.raises(InputError, match=message):
        prepared(tmp_path)
