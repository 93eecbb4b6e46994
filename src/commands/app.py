"""The command line. Each command imports its work when it runs, so that --help is instant."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from .. import __version__
from ..workspace.errors import reported

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)


class Preset(StrEnum):
    fast = "fast"
    best = "best"
    published = "published"


Name = Annotated[str | None, Option(help="What to call the competition. [default: its folder]")]
Metric = Annotated[str | None, Option(help="What it is scored by, such as auc, or your FILE.py.")]
Set = Annotated[
    list[str] | None,
    Option(
        "--set", metavar="NAME=VALUE", help="A setting of the competition, in place of a guess."
    ),
]
Kaggle = Annotated[str | None, Option(help="Its name on Kaggle. Without data, it is downloaded.")]
Minutes = Annotated[
    float | None, Option(help="In place of a preset: time this machine, and fill so many minutes.")
]
PresetOption = Annotated[Preset, Option(help="A minute or two, ten minutes, or the write-up's.")]


def _version(asked: bool) -> None:
    if asked:
        print(f"medalist {__version__}")
        raise typer.Exit


@app.callback()
def main(
    version: Annotated[
        bool, Option("--version", callback=_version, help="Show the version.")
    ] = False,
) -> None:
    """From a competition's data to a submission and a score that can be trusted.

    \b
    Example:
      medalist init ws --data ~/data/planttraits2024
      cd ws && dvc repro && dvc metrics show
    """


@app.command()
def init(
    directory: Annotated[Path, Argument(help="A new or empty folder.")],
    data: Annotated[
        Path | None, Option(help="The competition's folder or zip. Without it: the demos.")
    ] = None,
    name: Name = None,
    metric: Metric = None,
    preset: PresetOption = Preset.fast,
    settings: Set = None,
    kaggle: Kaggle = None,
    minutes: Minutes = None,
) -> None:
    """Make a workspace, committed and ready for `dvc repro`.

    \b
    Examples:
      medalist init demo
      medalist init ws --data ~/data/dog-breeds --metric log_loss --preset best
      medalist init ws --data ~/Downloads/moles.zip --set group=patient
      medalist init ws --data ~/data/leaves --minutes 30
      medalist init ws --kaggle titanic
    """
    from .init import create_workspace
    from .request import Request

    with reported():
        request = Request(data, name, metric, preset.value, settings or [], kaggle, minutes)
        create_workspace(directory, request if request != Request() else None)


@app.command()
def add(
    data: Annotated[Path | None, Argument(help="The competition's folder or zip.")] = None,
    name: Name = None,
    metric: Metric = None,
    preset: PresetOption = Preset.fast,
    settings: Set = None,
    kaggle: Kaggle = None,
    minutes: Minutes = None,
) -> None:
    """Add one more competition to this workspace.

    \b
    Example:
      medalist add ~/data/leaves --name leaves --metric accuracy
    """
    from .add import add_competition
    from .request import Request

    with reported():
        add_competition(Request(data, name, metric, preset.value, settings or [], kaggle, minutes))


@app.command()
def predict(
    name: Annotated[str, Argument(help="A competition of this workspace.")],
    source: Annotated[Path, Argument(metavar="INPUT", help="An image, a folder or a table.")],
    output: Annotated[Path | None, Option("--output", "-o", help="A CSV file to write.")] = None,
    images: Annotated[Path | None, Option(help="The folder of a table's images.")] = None,
    explain: Annotated[
        Path | None, Option(help="A new folder, for molfiles and pictures of what a reader saw.")
    ] = None,
) -> None:
    """Run the trained ensemble on new images or rows.

    \b
    Examples:
      medalist predict dogs rex.jpg
      medalist predict plants rows.csv --images photos -o traits.csv
      medalist predict bms drawing.png --explain seen
    """
    from .handover import run_prediction

    with reported():
        raise typer.Exit(run_prediction(name, source, output, images, explain))


@app.command()
def lr_find(
    model: Annotated[str, Argument(help="A network under `models` in params.yaml.")],
    steps: Annotated[int, Option(min=20, help="How many rates to try.")] = 100,
    output: Annotated[
        Path | None, Option("--output", "-o", help="The plot. [default: reports/MODEL-rates.png]")
    ] = None,
) -> None:
    """Plot the loss against a rising learning rate, and suggest a `rate`. It is printed last.

    \b
    Example:
      dvc repro prepare && medalist lr-find soil
    """
    from .handover import run_range_test

    with reported():
        raise typer.Exit(run_range_test(model, steps, output))


@app.command()
def score(
    submission: Annotated[Path, Argument(help="The predictions.")],
    solution: Annotated[Path, Argument(help="The true labels, with the same ids.")],
    metric: Annotated[str, Option(help="Such as r2, rmse, accuracy, log_loss or levenshtein.")],
    average: Annotated[str, Option(help="macro, micro, weighted, binary or samples.")] = "macro",
    weights: Annotated[
        list[str] | None, Option("--weight", metavar="NAME=NUMBER", help="Of a target or a class.")
    ] = None,
) -> None:
    """Score a submission against the true labels. The score is printed last.

    \b
    Example:
      medalist score submissions/plants.csv data/demo/plants/solution.csv --metric r2
    """
    from .score import print_score

    with reported():
        print_score(submission, solution, metric, average, weights or [])


@app.command()
def compare(
    name: Annotated[str, Argument(help="A competition of this workspace.")],
    first: Annotated[str, Argument(metavar="REV", help="A commit, an experiment or `workspace`.")],
    second: Annotated[str, Argument(metavar="[REV]", help="Another.")] = "workspace",
) -> None:
    """Say whether the difference between two runs' scores is more than chance.

    \b
    Examples:
      medalist compare plants HEAD workspace
      medalist compare plants main~1 deeper-soil
    """
    from .compare import print_comparison

    with reported():
        print_comparison(name, first, second)


@app.command()
def submit(
    name: Annotated[str, Argument(help="A competition of this workspace.")],
    kaggle: Annotated[str | None, Option(help="Its name on Kaggle, if params lack it.")] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Check it, and send nothing.")] = False,
    wait: Annotated[int, Option(min=0, help="Seconds to wait for the public score.")] = 60,
) -> None:
    """Send the submission to Kaggle, and log its public score. No file is sent twice.

    \b
    Examples:
      medalist submit titanic --dry-run
      medalist submit plants --kaggle planttraits2024
    """
    from .submit import send_submission

    with reported():
        send_submission(name, kaggle, dry_run, wait)


@app.command()
def export(
    name: Annotated[str, Argument(help="A competition of this workspace.")],
    output: Annotated[Path, Option("--output", "-o", help="A new or empty folder.")],
    user: Annotated[
        str, Option(envvar="KAGGLE_USERNAME", help="Your name on Kaggle, for its metadata files.")
    ] = "INSERT_USERNAME",
) -> None:
    """Write a folder that predicts a hidden test set with no network, git or DVC.

    \b
    Example:
      medalist export plants -o ../offline
      python ../offline/predict.py ~/data/planttraits2024 -o submission.csv
    """
    from .handover import run_export

    with reported():
        raise typer.Exit(run_export(name, output, user))
