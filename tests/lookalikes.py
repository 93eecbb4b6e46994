"""Small generated competitions, each laid out like a well-known one."""

import numpy as np
import pandas as pd
from PIL import Image
from sklearn.datasets import load_digits


def scene(path, seed, level=128, size=64):
    """Smooth blobs around a grey level, unlike those of any other seed."""
    path.parent.mkdir(parents=True, exist_ok=True)
    blobs = np.random.default_rng(seed).normal(level, 25, (8, 8, 3)).clip(0, 255).astype(np.uint8)
    Image.fromarray(blobs).resize((size, size), Image.Resampling.BICUBIC).save(path)


def write(root, table, train, id, targets, sample=None, hidden=(), test_table=True):
    root.mkdir(parents=True, exist_ok=True)
    table[:train].to_csv(root / "train.csv", index=False)
    if test_table:
        table[train:].drop(columns=[*targets, *hidden]).to_csv(root / "test.csv", index=False)
    cells = sample or dict.fromkeys(targets, 0)
    table[train:][[id]].assign(**cells).to_csv(root / "sample_submission.csv", index=False)
    return table[train:][[id, *targets]]


def scenes(root, names, levels, train, folders=("train_images", "test_images")):
    for row, (name, level) in enumerate(zip(names, levels, strict=True)):
        scene(root / folders[row >= train] / name, row, level)


def titanic(root, train=300, test=100):
    random, count = np.random.default_rng(0), train + test
    title = random.choice(["Mr", "Mrs", "Master"], count)
    table = pd.DataFrame(
        {"PassengerId": range(1, count + 1), "Pclass": random.integers(1, 4, count)}
    )
    table["Name"] = [f"Family{random.integers(9999)}, {each}. John" for each in title]
    table["Age"] = np.where(
        random.random(count) < 0.2, np.nan, random.uniform(1, 70, count).round()
    )
    table["Ticket"] = [f"PC{number}" for number in random.integers(300, size=count)]
    table["Embarked"] = random.choice(["S", "C", "Q", ""], count)
    table["Survived"] = ((title != "Mr") ^ (random.random(count) < 0.1)).astype(int)
    return write(root, table, train, "PassengerId", ["Survived"])


def houses(root, train=300, test=100):
    random, count = np.random.default_rng(0), train + test
    sold = pd.Timestamp("2015-01-01") + pd.to_timedelta(random.integers(1500, size=count), "D")
    table = pd.DataFrame({"Id": range(1, count + 1), "Sold": sold.strftime("%Y-%m-%d")})
    table["Area"] = random.uniform(500, 3000, count).round(1)
    table["Veneer"] = random.choice(["None", "Stone", "Brick", "NA"], count)
    log = table["Area"] / 4000 + 0.5 * (table["Veneer"] == "None") + 0.15 * (sold.year - 2015)
    table["SalePrice"] = (1e5 * np.exp(log + 0.05 * random.normal(size=count))).round().astype(int)
    return write(root, table, train, "Id", ["SalePrice"])


def pets(root, train=60, test=8):
    random, count = np.random.default_rng(0), train + test
    table = pd.DataFrame({"Id": [f"{n:x}f" for n in random.integers(2**60, size=count)]})
    table["Eyes"], table["Blur"] = random.integers(2, size=(2, count))
    levels = random.uniform(60, 200, count)
    table["Appeal"] = (levels / 3 + 20 * table["Eyes"]).astype(int)
    scenes(root, table["Id"] + ".jpg", levels, train, ("train", "test"))
    return write(root, table, train, "Id", ["Appeal"])


def melanoma(root, train=120, test=24):
    random, count = np.random.default_rng(0), train + test
    patient = np.arange(count) // 4
    table = pd.DataFrame({"image_name": [f"ISIC_{n:07}" for n in random.permutation(count)]})
    table["patient_id"] = [f"IP_{n:05}" for n in patient]
    table["sex"] = random.choice(["male", "female"], count)[patient]
    table["age_approx"] = random.integers(4, 16, count)[patient] * 5.0
    table["target"] = (random.random(count) < 0.12).astype(int)
    table["benign_malignant"] = np.where(table["target"], "malignant", "benign")
    scenes(
        root / "jpeg",
        table["image_name"] + ".jpg",
        90 + 70 * table["target"],
        train,
        ("train", "test"),
    )
    for other in ("train/ISIC_0000001.dcm", "test/ISIC_0000002.dcm", "tfrecords/train00.tfrec"):
        (root / other).parent.mkdir()
        (root / other).write_bytes(b"\0")
    return write(root, table, train, "image_name", ["target"], hidden=["benign_malignant"])


def leaves(root, train=60, test=1):
    table = pd.DataFrame({"image_id": [f"{n}.jpg" for n in range(train + test)]})
    table["label"] = table.index % 5
    scenes(root, table["image_id"], 50 + 35 * table["label"], train)
    return write(root, table, train, "image_id", ["label"], test_table=False)


def one_hot(root, train=60, test=20):
    names, classes = ["healthy", "rust", "scab"], np.arange(train + test) % 3
    ids = [f"Train_{n}" for n in range(train)] + [f"Test_{n}" for n in range(test)]
    table = pd.DataFrame(np.eye(3, dtype=int)[classes], columns=names)
    table.insert(0, "image_id", ids)
    scenes(root, table["image_id"] + ".jpg", 60 + 60 * classes, train, ("images", "images"))
    return write(root, table, train, "image_id", names, dict.fromkeys(names, 0.25))


def several_labels(root, train=60, test=3):
    cells = np.array(["healthy", "scab", "scab rust", "rust", "rust complex", "scab rust complex"])
    kinds = np.arange(train + test) % 6
    table = pd.DataFrame({"image": [f"{n:x}a.jpg" for n in range(train + test)]})
    table["labels"] = cells[kinds]
    scenes(root, table["image"], 40 + 35 * kinds, train)
    return write(root, table, train, "image", ["labels"], {"labels": "healthy"}, test_table=False)


def catheters(root, train=90, test=24):
    random, count = np.random.default_rng(0), train + test
    table = pd.DataFrame({"StudyInstanceUID": [f"1.2.826.{n}" for n in range(count)]})
    levels, names = random.uniform(50, 200, count), ["ETT - Abnormal", "CVC - Normal"]
    table[names[0]], table[names[1]] = (levels > 150).astype(int), (levels > 100).astype(int)
    table["PatientID"] = [f"ec{n // 3:05x}" for n in range(count)]
    scenes(root, table["StudyInstanceUID"] + ".jpg", levels, train, ("train", "test"))
    scope = {"hidden": ["PatientID"], "test_table": False}
    solution = write(root, table, train, "StudyInstanceUID", names, **scope)
    (root / "train_annotations.csv").write_text("StudyInstanceUID,data\n1.2.826.1,x\n")
    return solution


def biomass(root, train=50, test=2):
    levels = np.random.default_rng(0).uniform(50, 200, train + test)
    lines = [
        (
            f"ID{row}__{name}",
            f"{'train' if row < train else 'test'}/ID{row}.jpg",
            "Tas",
            name,
            value,
        )
        for row, level in enumerate(levels)
        for name, value in (("Green_g", level / 4), ("Dead_g", 60 - level / 5), ("Total_g", level))
    ]
    table = pd.DataFrame(
        lines, columns=["sample_id", "image_path", "State", "target_name", "target"]
    )
    scenes(root, [f"ID{row}.jpg" for row in range(train + test)], levels, train, ("train", "test"))
    return write(root, table.round(2), 3 * train, "sample_id", ["target"], hidden=["State"])


def digits(root, train=400, test=100):
    pixels, labels = (each[: train + test] for each in load_digits(return_X_y=True))
    table = pd.DataFrame(pixels.astype(int)).add_prefix("pixel")
    root.mkdir(parents=True, exist_ok=True)
    table[train:].to_csv(root / "test.csv", index=False)
    table.insert(0, "label", labels)
    table[:train].to_csv(root / "train.csv", index=False)
    solution = pd.DataFrame({"ImageId": range(1, test + 1), "Label": labels[train:]})
    solution.assign(Label=0).to_csv(root / "sample_submission.csv", index=False)
    return solution
