import numpy as np
import pytest
import timm
import torch
from helpers import photo
from PIL import Image

from src.backbones.create import create_backbone
from src.data.images import Images
from src.models import create_model, settings_class
from src.models.vit.network import VisionTransformer
from src.tasks import Scoring
from src.tasks.classification import Classification
from src.training.augment import augmented
from src.training.settings import Augment
from src.workspace.errors import InputError

TINY = "vit_tiny_patch16_224.augreg_in21k_ft_in1k"


def test_the_published_size():
    with torch.device("meta"):
        assert sum(p.numel() for p in VisionTransformer(3).parameters()) == 85_800_963


def test_timms_weights_give_timms_outputs():
    theirs, _ = create_backbone(TINY, (224, 224), pretrained=True)
    ours = VisionTransformer(1000, width=192, heads=3)
    ours.load_state_dict(theirs.state_dict())
    pixels = torch.randn(2, 3, 224, 224, generator=torch.Generator().manual_seed(0))
    with torch.no_grad():
        assert (ours.eval()(pixels) - theirs.eval()(pixels)).abs().max() < 1e-4


def from_tiny(**shape):
    settings = settings_class("vit")(competition="c", kind="vit", weights=TINY, size=64, **shape)
    return create_model(settings, Classification(Scoring.named("accuracy"), ["a", "b"])).build(
        pretrained=True
    )


def test_training_can_start_from_timms_weights():
    donor, _ = create_backbone(TINY, (64, 64), pretrained=True)
    assert (from_tiny(width=192, heads=3).pos_embed == donor.pos_embed).all()
    with pytest.raises(InputError, match="not those of a plain ViT"):
        from_tiny(width=192, heads=6)


@pytest.mark.parametrize("name", [TINY, "resnet18.a1_in1k"])
def test_a_backbone_gets_its_checkpoints_own_preprocessing(tmp_path, name):
    photo(tmp_path / "a.png", 0, size=300)
    backbone, ours = create_backbone(name, (224, 224), pretrained=False)
    theirs = timm.data.create_transform(**timm.data.resolve_model_data_config(backbone))
    pixels = ours.normalised(ours.centres([ours.scaled(Images(tmp_path, ["a.png"]), 0)]))[0]
    assert (pixels - theirs(Image.open(tmp_path / "a.png"))).abs().max() < 1e-5


def test_augmentation_depends_on_its_seed_alone():
    image = np.random.default_rng(0).integers(256, size=(40, 50, 3), dtype=np.uint8)
    everything = Augment(rotate=30, perspective=0.1, brightness=0.1, jpeg=75)
    first, other, again = augmented(
        [image] * 3, [(0, 1, 7), (0, 2, 7), (0, 1, 7)], (32, 32), everything
    )
    assert first.shape == (32, 32, 3) and (first == again).all() and (first != other).any()
