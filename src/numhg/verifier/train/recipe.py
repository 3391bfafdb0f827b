"""A verifier's recipe."""

from typing import Annotated, Literal

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt

from numhg.training.recipe import Recipe, Section, Share


class VerifierBase(Section):
    base: str
    revision: str = "main"


class RealHeadlines(Section):
    """Up to so many of a file's headlines with a number, and without one. Code makes wrong ones from them."""

    file: str
    numbered: NonNegativeInt
    numberless: NonNegativeInt = 0


class VerifierData(Section):
    """Files in the data folder. `keyed_pairs` are beside the recipe, and name articles of `real`."""

    pairs: list[str] = []
    keyed_pairs: list[str] = []
    real: list[RealHeadlines] = []
    held_back: Share = 0.06


class VerifierTraining(Section):
    rank: PositiveInt = 32
    adapt_from: Annotated[int, Field(ge=0)] = 4
    epochs: PositiveFloat = 1
    batch_size: PositiveInt = 8
    learning_rate: PositiveFloat = 3e-4
    head_learning_rate: PositiveFloat = 1e-3


class VerifierRecipe(Recipe):
    kind: Literal["verifier"]
    model: VerifierBase
    data: VerifierData
    adapter: VerifierTraining = VerifierTraining()
