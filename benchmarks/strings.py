"""Generated string tasks with 5,000 training rows, under the default settings.

python benchmarks/strings.py [TASK ...]
"""

import datetime
import random
import string
import sys
import tempfile
from pathlib import Path

import pandas as pd
from run import timed, yardstick


def word(shortest: int, longest: int, letters: str = string.ascii_lowercase) -> str:
    return "".join(random.choices(letters, k=random.randint(shortest, longest)))


def reverse() -> tuple[str, str]:
    text = word(5, 24)
    return text, text[::-1]


def dates() -> tuple[str, str]:
    day = datetime.date(1900, 1, 1) + datetime.timedelta(random.randrange(50_000))
    form = random.choice(["%d %B %Y", "%b %d, %Y", "%d.%m.%Y", "%A, %B %d %Y"])
    return day.strftime(form), day.isoformat()


def fields() -> tuple[str, str]:
    first, last, town, code = word(3, 9), word(3, 9), word(4, 10), word(2, 5, string.digits)
    return f"{first};{last};{town};{code}", f"{code}: {last}, {first}"


def sort() -> tuple[str, str]:
    text = word(4, 12)
    return text, "".join(sorted(text))


TASKS = {task.__name__: task for task in (reverse, dates, fields, sort)}


def measure(name: str, folder: Path) -> str:
    random.seed(0)
    pairs = dict(TASKS[name]() for _ in range(8000))  # no input twice, so test rows are unseen
    table = pd.DataFrame(list(pairs.items())[:6000], columns=["text", "answer"]).rename_axis("id")
    data, workspace = folder / name, folder / f"{name}-ws"
    data.mkdir()
    workspace.mkdir()
    table[:5000].to_csv(data / "train.csv")
    table[5000:][["text"]].to_csv(data / "test.csv")
    options = ["--data", data, "--metric", "levenshtein"]
    seconds = timed("medalist", "init", ".", *options, cwd=workspace)[0]
    seconds += timed("dvc", "repro", cwd=workspace)[0]
    answers = pd.read_csv(workspace / f"submissions/{name}.csv", index_col=0, na_filter=False)
    exact = (answers["answer"] == table[5000:]["answer"]).mean()
    return f"| `{name}` | {exact:.1%} | {seconds:.0f} s | {yardstick()} |"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for task in sys.argv[1:] or TASKS:
            print(measure(task, Path(scratch)), flush=True)
