"""Train one model on the shared folds."""

from src.backbones.weights import revision
from src.models import read_settings
from src.validation.blending import summary
from src.validation.cross_validation import cross_validate
from src.validation.material import Material
from src.workspace.checkpoints import resumable
from src.workspace.compute import Compute
from src.workspace.files import staged_folder, write_csv, write_json
from src.workspace.params import Params
from src.workspace.paths import Paths

from .stage import run


def main(key: str) -> None:
    params = Params()
    material = Material.load(params, key)
    settings, paths = material.settings, Paths(material.settings.competition)
    inputs = [paths.train, *(paths.embeddings / each for each in settings.embedding_keys)]
    inputs += [paths.drawings / settings.drawings_key] if settings.drawings_key else []
    facts = settings, [revision(backbone) for backbone in settings.backbones]
    with resumable(f"train@{key}", inputs, facts, Compute.of(params).save_seconds) as checkpoint:
        with staged_folder(paths.models / key) as folder:
            validated, curve = cross_validate(material, folder, checkpoint)
        write_csv(paths.curve(key), curve)
        write_json(paths.metrics(key), validated.metrics)
    print(summary(key, material.truth.task.metric, validated.metrics))


if __name__ == "__main__":
    run(main, shared=lambda key: read_settings(Params(), key).shared)
