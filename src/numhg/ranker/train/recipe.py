"""A ranker's recipe."""

from typing import Annotated, Literal, Self

from pydantic import Field, PositiveFloat, PositiveInt, model_validator

from numhg.training.recipe import Recipe, Section, Share


class RankerData(Section):
    """Of `train`, `hard` and `validation`, the first file that the data folder has is used.

    Of `headlines` and `other_validation`, all that it has are.
    """

    train: list[str]
    hard: list[str] = []
    validation: list[str] = []
    headlines: list[str] = []
    other_validation: list[str] = []
    headlines_weight: Share = 0.8
    reports: Share = 0
    hard_weight: Share = 0.6
    hard_held_back: Share = 0.1
    validation_rows: PositiveInt = 700
    other_style: Share = 0.1
    second_number: Share = 0.15
    arithmetic: Share = 0.6
    decoy: Share = 0.2
    buried: Share = 0.03
    no_answer: Share = 0.05


class ScreenTraining(Section):
    folds: Annotated[int, Field(ge=2)] = 5
    epochs: PositiveFloat = 4
    batch_size: PositiveInt = 32
    learning_rate: PositiveFloat = 3e-3
    label_learning_rate: PositiveFloat = 6e-3
    label_decay: Annotated[float, Field(ge=0)] = 3
    label_dropout: Annotated[float, Field(ge=0, lt=1)] = 0.45
    min_label_rows: PositiveInt = 12
    sure: Share = 0.95


class JudgeTraining(Section):
    base: str
    revision: str = "main"
    start_from: str | None = None
    start_share: Share = 0
    imitation: Share = 0
    max_tokens: Annotated[int, Field(ge=64, le=400)] = 160
    max_options: Annotated[int, Field(ge=2)] = 16
    narrow_at: Annotated[int, Field(ge=0)] = 5
    adapt_from: Annotated[int, Field(ge=0)] = 3
    rank: PositiveInt = 32
    easy_share: Share = 0.15
    rows: PositiveInt | None = None
    epochs: PositiveFloat = 2
    batch_size: PositiveInt = 12
    learning_rate: PositiveFloat = 2e-4
    head_learning_rate: PositiveFloat = 1e-3
    evaluations: PositiveInt = 6

    @model_validator(mode="after")
    def _has_one_to_imitate(self) -> Self:
        if self.imitation and not self.start_from:
            raise ValueError("imitation needs start_from")
        return self


class RankerRecipe(Recipe):
    kind: Literal["ranker"]
    data: RankerData
    screen: ScreenTraining = ScreenTraining()
    judge: JudgeTraining
