"""Reads a backbone's own verdict, such as its ImageNet classes, as the competition's classes.

Where the classes are everyday things, that head has learned from far more photos than we have.
"""

from pydantic import Field

from ..shared.settings import ModelSettings, View


class Settings(ModelSettings):
    views: list[View] = Field(["classes"], min_length=1, max_length=1)
    """It reads the backbones' logits."""
    sharpness: float = Field(3.0, gt=0)
    """The higher, the more a class is tied to the one backbone class most typical of it."""

    tasks = ("classification",)
