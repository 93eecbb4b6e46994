"""Whether a trained reader gains from the real drawings that it reads rightly.

    python benchmarks/real_drawings.py WORKSPACE

It trains on with and without those of one half of the rows, and is scored on the other half.
"""

import json
import os
import sys

import Levenshtein
import numpy as np
from medalist.chem.building import graph_inchis
from medalist.data.drawings import GRAPH
from medalist.data.rows import Rows
from medalist.models.reader.model import Model
from medalist.validation.material import Material
from medalist.workspace.params import Params
from medalist.workspace.paths import Paths

CROPS, REAL = 4000, 0.4


def trained_on(first: Model, rows: Rows) -> Model:
    class Further(Model):
        def fit_scaler(self, *_):
            return first.scaler

        def build(self, pretrained):
            network = super().build(pretrained)
            network.load_state_dict(first.network.state_dict())
            return network

    settings = first.settings.model_copy(update={"epochs": 1, "rate": first.settings.rate / 30})
    return Further(settings, first.task).fit(rows, np.full(len(rows), "", dtype=object))


def read(model: Model, rows: Rows, labels: np.ndarray) -> tuple[np.ndarray, list[str]]:
    """Each likeliest reading's distance, and its graph."""
    graphs = [page[0].graph for page in model.readings(rows)]
    pairs = zip(graph_inchis(graphs), labels, strict=True)
    distances = [Levenshtein.distance(text or "", label) for text, label in pairs]
    return np.array(distances), [json.dumps(vars(graph)) for graph in graphs]


def main() -> None:
    material = Material.load(Params(), "reader")
    rows, labels, drawn = material.rows, material.truth.labels, material.generated.rows
    file = Paths(material.settings.competition).models / "reader/fold0.safetensors"
    first = Model(material.settings, material.truth.task).load(file)
    before, graphs = read(first, rows, labels)
    without = read(trained_on(first, drawn.take(np.arange(CROPS))), rows, labels)[0]

    real, after = Rows(rows.columns.assign(**{GRAPH: graphs}), rows.images), np.empty(len(rows))
    for half in (0, 1):
        held = np.arange(len(rows)) % 2 == half
        right = real.take(np.resize(np.flatnonzero(~held & (before == 0)), int(REAL * CROPS)))
        model = trained_on(first, right.followed_by(drawn.take(np.arange(CROPS - len(right)))))
        after[held] = read(model, rows.take(np.flatnonzero(held)), labels[held])[0]
    error = 1.96 * (after - without).std() / len(rows) ** 0.5
    print(f"At first {before.mean():.2f}; without them {without.mean():.2f}; ", end="")
    print(f"with them {after.mean():.2f}. The last two differ by chance up to {error:.2f}.")


if __name__ == "__main__":
    os.chdir(sys.argv[1])
    main()
