import pytest
from helpers import ROOT, edit_params

from src.backbones.weights import revision
from src.check import Plan
from src.workspace.errors import InputError
from src.workspace.files import read_manifest, staged_folder
from src.workspace.params import Params


@pytest.fixture
def workspace(tmp_path):
    (tmp_path / "params.yaml").write_bytes((ROOT / "params.yaml").read_bytes())
    return tmp_path


@pytest.mark.parametrize(
    ("section", "key", "change", "message"),
    [
        ("models", "soil", {"epoch": 3}, r"models.soil.epoch is not a setting.*'epochs'"),
        ("models", "vit", {"augment": {"flop": 1}}, r"vit.augment.flop is not .*'flip'"),
        ("models", "soil", {"rate": "fast"}, r"models.soil.rate is 'fast'"),
        ("models", "soil", {"kind": "mpl"}, r"no kind of model 'mpl'.*mlp"),
        ("models", "soil", {"competition": "plant"}, r"no competition 'plant'.*'plants'"),
        ("models", "vision", {"reads": "embeddings/dina"}, r"no embedding 'dina'.*'dino'"),
        ("models", "soil", {"transform": {"X5": "log"}}, r"'X5' is not a target"),
        ("models", "perceptron", {"competition": "plants"}, r"cannot do regression"),
        ("competitions", "plants", {"fold": 3}, r"plants.fold is not a setting.*'folds'"),
    ],
)
def test_a_bad_param_is_named_with_its_mend(workspace, section, key, change, message):
    edit_params(workspace, lambda params: params[section][key].update(change))
    with pytest.raises(InputError, match=message):
        Plan(Params(workspace))


def test_a_misspelt_member_is_not_taken_for_a_dropped_one(workspace):
    edit_params(workspace, lambda p: p["ensembles"]["plants"].update(members=["vision", "soyl"]))
    with pytest.raises(InputError, match="Did you mean 'soil'"):
        Plan(Params(workspace)).members("plants")


def test_a_name_cannot_be_shell_syntax(workspace):
    edit_params(workspace, lambda p: p["models"].update({"a b": p["models"].pop("soil")}))
    with pytest.raises(InputError, match="rename 'a b'"):
        Plan(Params(workspace))


def test_an_unknown_backbone_gets_a_suggestion():
    with pytest.raises(InputError, match=r"Did you mean 'resnet50\.a1_in1k'"):
        revision("resnet50.a1_in1")


def test_a_failure_leaves_no_folder_that_looks_finished(tmp_path):
    with pytest.raises(ZeroDivisionError), staged_folder(tmp_path / "model") as folder:
        (folder / "weights").write_text(str(1 / 0))
    assert list(tmp_path.iterdir()) == []


def test_artifacts_of_a_newer_format_are_refused(tmp_path):
    (tmp_path / "manifest.json").write_text('{"format": 999}')
    with pytest.raises(InputError, match="newer Medalist"):
        read_manifest(tmp_path)
