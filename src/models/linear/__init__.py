"""A penalised linear model: ridge regression, or logistic regression for classes."""

from pydantic import Field

from ..shared.settings import ModelSettings


class Settings(ModelSettings):
    penalty: float | None = Field(None, gt=0)
    """The ridge penalty. By default it is chosen within each fold's training rows."""
