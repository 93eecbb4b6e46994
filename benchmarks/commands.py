"""Each command, and the library, in a workspace that has been built. The median of three runs.

    python benchmarks/commands.py WORKSPACE NAME IMAGES

IMAGES is a folder of the competition's images.
"""

import statistics
import sys
import tempfile
from pathlib import Path

from run import timed

LIBRARY = """
from pathlib import Path
from src.data.new_rows import rows_from_images
from src.predictor import Predictor
from src.workspace.paths import Paths
predictor = Predictor(Paths({name!r}))
predictor.predict(rows_from_images(Path({image!r}), predictor.schema, predictor.form)[0])
"""


def main(workspace: Path, name: str, images: Path, scratch: Path) -> None:
    files, submission = sorted(images.iterdir()), f"submissions/{name}.csv"
    commands = {
        "`medalist --help`": "--help",
        "`predict`, one photo": f"predict {name} {files[0]}",
        f"`predict`, {len(files)} photos": f"predict {name} {images} -o {scratch}/out.csv",
        "`score`": f"score {submission} {submission} --metric accuracy",
        "`compare`": f"compare {name} workspace workspace",
        "`submit --dry-run`": f"submit {name} --dry-run",
        "`export`": f"export {name} -o {scratch}/{{run}}",
    }
    commands = {title: ["medalist", *words.split()] for title, words in commands.items()}
    library = LIBRARY.format(name=name, image=str(files[0]))
    commands["`Predictor`, one photo"] = [sys.executable, "-c", library]
    commands["`dvc repro`, with nothing changed"] = ["dvc", "repro"]
    for title, words in commands.items():
        runs = [timed(*(w.format(run=run) for w in words), cwd=workspace)[0] for run in range(3)]
        print(f"| {title} | {statistics.median(runs):.2f} |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1]).resolve(), sys.argv[2], Path(sys.argv[3]).resolve(), Path(folder))
