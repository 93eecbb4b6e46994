"""fastai's `fine_tune(3)` of ResNet-18 on the beans set, as its tutorial does it.

    python benchmarks/peers/fastai_resnet.py DATA/beans

It needs fastai and timm. It validates on one fifth of the rows and predicts the test images.
"""

import sys
from pathlib import Path

from fastai.vision.all import ImageDataLoaders, Resize, accuracy, get_image_files, vision_learner


def main(root: Path) -> None:
    loaders = ImageDataLoaders.from_csv(
        root, "train.csv", folder="train_images", item_tfms=Resize(224), seed=0
    )
    learner = vision_learner(loaders, "resnet18.a1_in1k", metrics=accuracy)
    with learner.no_bar(), learner.no_logging():
        learner.fine_tune(3)
        score = learner.recorder.values[-1][-1]
        learner.get_preds(dl=loaders.test_dl(get_image_files(root / "test_images")))
    print(f"accuracy {score:.3f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
