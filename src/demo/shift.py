"""Recipe 5's task: add one to each token."""

from pathlib import Path

import numpy as np
import pandas as pd

from . import Demo

EXAMPLE = (4, 5, 6, 7, 6, 5, 4)  # the write-up's own, which is the first test row


def generate(demo: Demo, folder: Path) -> None:
    random, rows = np.random.default_rng(demo.seed), {EXAMPLE: None}
    while len(rows) < demo.train + demo.test:  # all differ, so no test row is trained on
        rows[tuple(random.integers(4, 11, random.integers(3, 11)).tolist())] = None
    table = pd.DataFrame(
        {
            "input": [" ".join(str(token) for token in row) for row in rows],
            "output": [" ".join(str(token + 1) for token in row) for row in rows],
        }
    ).rename_axis("id")
    test = table.iloc[: demo.test]
    table.iloc[demo.test :].to_csv(folder / "train.csv")
    test[["input"]].to_csv(folder / "test.csv")
    test[["output"]].to_csv(folder / "solution.csv")
    test[["output"]].assign(output="5").to_csv(folder / "sample_submission.csv")
