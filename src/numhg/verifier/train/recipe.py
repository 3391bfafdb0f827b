"""A verifier's recipe."""

from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt

from numhg.training.headlines import HeadlineFiles, RealHeadlines
from numhg.training.recipe import Section, Share, StagedRecipe


class VerifierBase(Section):
    base: str
    revision: str = "main"


class CorruptedHeadlines(RealHeadlines):
    """Code makes wrong ones from them. For `close_calls` more, the ranker's runner-up is the wrong one."""

    close_calls: NonNegativeInt = 0


class VerifierData(HeadlineFiles):
    """`wide` is the share of the pairs that have a wide premise."""

    real: Sequence[CorruptedHeadlines] = []
    wide: Share = 0
    held_back: Share = 0.06


class VerifierTraining(Section):
    rank: PositiveInt = 32
    adapt_from: Annotated[int, Field(ge=0)] = 4
    epochs: PositiveFloat = 1
    batch_size: PositiveInt = 8
    learning_rate: PositiveFloat = 3e-4
    head_learning_rate: PositiveFloat = 1e-3
    start_share: Share = 0


class VerifierRecipe(StagedRecipe):
    kind: Literal["verifier"]
    model: VerifierBase
    data: VerifierData
    adapter: VerifierTraining = VerifierTraining()
