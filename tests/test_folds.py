import shutil

import numpy as np
import pandas as pd
from helpers import make_regression, prepared, read_text_table
from hypothesis import given
from hypothesis import strategies as st
from lookalikes import leaves
from PIL import Image, ImageOps

from src.data.folds import assign_folds, link
from src.data.likeness import near_copies


@given(st.lists(st.tuples(st.integers(0, 30), st.integers(0, 30)), min_size=1), st.integers(2, 5))
def test_rows_that_share_any_key_share_a_fold(rows, count):
    keys = pd.DataFrame(rows)
    groups = link(len(rows), [keys[0], keys[1]])
    folds = pd.Series(assign_folds(groups, np.zeros(len(rows), dtype=int), count, 0))
    assert all(folds.groupby(keys[key]).nunique().max() == 1 for key in keys)


@given(st.lists(st.integers(0, 4), min_size=10), st.integers(2, 5), st.integers(0, 99))
def test_each_class_is_spread_evenly(classes, count, seed):
    folds = assign_folds(np.arange(len(classes)), np.array(classes), count, seed)
    for label in set(classes):
        sizes = np.bincount(folds[np.array(classes) == label], minlength=count)
        assert sizes.max() - sizes.min() <= 1


def test_copied_rows_and_photos_stay_together_whatever_their_ids(tmp_path):
    root = make_regression(tmp_path)
    table, images = read_text_table(root / "train.csv"), root / "train_images"
    table.loc[30:44, ["rain", "sun"]] = table.loc[0:14, ["rain", "sun"]].to_numpy()
    table.to_csv(root / "train.csv", index=False)
    for row in range(15, 30):
        shutil.copy(images / f"{row:03}.png", images / f"{row + 30:03}.png")
    folds = prepared(root).truth.folds
    assert (folds[:30] == folds[30:]).all()
    assert len(set(folds)) == 5


def test_a_group_shares_a_fold_and_is_no_feature(tmp_path):
    root = make_regression(tmp_path)
    for name in ("train.csv", "test.csv"):
        table = read_text_table(root / name)
        table.assign(site=table.index // 4).to_csv(root / name, index=False)
    result = prepared(root, group="site")
    assert (np.ptp(result.truth.folds.reshape(-1, 4), axis=1) == 0).all()
    assert list(result.train.columns) == ["rain", "sun"]


def test_the_order_of_rows_changes_no_fold(tmp_path):
    root = make_regression(tmp_path)
    before = prepared(root).truth
    read_text_table(root / "train.csv")[::-1].to_csv(root / "train.csv", index=False)
    after = prepared(root).truth
    assert (before.ids == after.ids).all() and (before.folds == after.folds).all()


def test_near_copies_of_a_photo_share_a_group_and_other_photos_do_not(tmp_path):
    leaves(tmp_path)
    changes = [
        lambda image: image.resize((40, 40)),
        lambda image: image.point(lambda value: 0.8 * value + 10),
        lambda image: image.crop((1, 1, 63, 63)),
        ImageOps.mirror,
    ]
    for row, change in enumerate(changes):
        original = Image.open(tmp_path / f"train_images/{row}.jpg")
        change(original).save(tmp_path / f"train_images/{row + 10}.jpg", quality=60)
    truth = prepared(tmp_path).truth
    groups = pd.Series(truth.groups, truth.ids)
    assert all(groups[f"{row}.jpg"] == groups[f"{row + 10}.jpg"] for row in range(4))
    assert groups.nunique() == 56


def test_near_copies_are_found_in_a_large_set():
    random = np.random.default_rng(0)
    sketches = random.normal(size=(6000, 100))
    sketches[:100] = sketches[100:200] + 0.1 * random.normal(size=(100, 100))
    pairs = near_copies(sketches / np.linalg.norm(sketches, axis=1, keepdims=True))
    assert {tuple(sorted(pair)) for pair in pairs.tolist()} == {(n, n + 100) for n in range(100)}
