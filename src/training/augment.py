"""Augmentation that depends on the seed, the epoch and the row alone."""

import os

import numpy as np

from .settings import Augment

os.environ["NO_ALBUMENTATIONS_UPDATE"] = "1"  # or importing it goes online

import albumentations as A
import cv2

cv2.setNumThreads(0)  # its threads would fight torch's for the cores


def augmented(
    images: list[np.ndarray], seeds: list[tuple[int, ...]], size: tuple[int, int], settings: Augment
) -> list[np.ndarray]:
    """Each image at this height and width, changed as its own seed decides."""
    plain = A.Compose([A.CenterCrop(*size)], strict=True)
    changed = A.Compose(_steps(size, settings), strict=True)
    results = []
    for image, seed in zip(images, seeds, strict=True):
        random = np.random.default_rng(seed)
        steps = plain if random.random() < settings.plain else changed
        steps.set_random_seed(int(random.integers(2**32)))
        results.append(steps(image=image)["image"])
    return results


def _steps(size: tuple[int, int], s: Augment) -> list[A.BasicTransform]:
    shape = size[1] / size[0]
    crop = A.RandomResizedCrop(size, (s.crop, 1), (shape / s.stretch, shape * s.stretch))
    mirrored = cv2.BORDER_REFLECT_101
    wanted = [
        (True, crop if s.crop < 1 else A.CenterCrop(*size)),
        (s.flip, A.HorizontalFlip(p=s.flip)),
        (s.flip_vertical, A.VerticalFlip(p=s.flip_vertical)),
        (s.rotate, A.Rotate(s.rotate, border_mode=mirrored, p=s.chance)),
        (s.perspective, A.Perspective((0, s.perspective), border_mode=mirrored, p=s.chance)),
        (s.brightness, A.RandomBrightnessContrast(s.brightness, s.brightness, p=s.chance)),
        (s.jpeg < 100, A.ImageCompression(quality_range=(s.jpeg, 100), p=s.chance)),
    ]
    return [step for used, step in wanted if used]
