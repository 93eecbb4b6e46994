"""Where a competition's outputs are, relative to the workspace."""

from pathlib import Path

BACKBONES = Path("backbones.json")
CHECKPOINTS = Path(".checkpoints")
LOCKS = Path(".dvc/tmp/stages")
DEMOS = Path("data/demo")
INPUTS = Path("artifacts/_inputs")


class Paths:
    def __init__(self, competition: str) -> None:
        self.competition = competition
        artifacts = Path("artifacts", competition)
        self.train = artifacts / "train"
        self.test = artifacts / "test"
        self.embeddings = artifacts / "embeddings"
        self.test_embeddings = artifacts / "test_embeddings"
        self.drawings = artifacts / "drawings"
        self.models = artifacts / "models"
        self.ensemble = artifacts / "ensemble"
        self.submission = Path("submissions", f"{competition}.csv")
        self.log = Path("submissions", "log", f"{competition}.csv")
        self.report = Path("reports", f"{competition}.html")

    def inputs(self, stage: str) -> Path:
        """What a stage depends on, beyond what dvc.yaml can list."""
        return INPUTS / f"{self.competition}.{stage}.json"

    def metrics(self, model: str) -> Path:
        return Path("metrics", self.competition, f"{model}.json")

    def curve(self, model: str) -> Path:
        return Path("plots", self.competition, f"{model}.csv")
