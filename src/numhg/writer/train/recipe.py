"""A writer's recipe."""

from typing import Annotated, Literal

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from numhg.training.headlines import HeadlineFiles
from numhg.training.recipe import Section, Share, StagedRecipe


class WriterBase(Section):
    base: str
    revision: str = "main"
    max_tokens: Annotated[int, Field(ge=48, le=512)] = 200


class WriterData(HeadlineFiles):
    """Of `train`, the first file that the data folder has is used."""

    train: list[str] = []
    rows: PositiveInt | None = None
    validation_rows: PositiveInt = 200
    numberless: Share = 0.4


class AdapterTraining(Section):
    """The whole decoder is adapted, and the top `encoder_layers`. `batch_size` counts openings."""

    rank: PositiveInt = 16
    encoder_layers: NonNegativeInt = 0
    epochs: PositiveFloat = 2
    batch_size: PositiveInt = 16
    learning_rate: PositiveFloat = 1.5e-3
    preference: NonNegativeFloat = 0
    start_share: Share = 0


class ChooserTraining(Section):
    members: PositiveInt = 4
    epochs: PositiveFloat = 3
    batch_size: PositiveInt = 32
    learning_rate: PositiveFloat = 1e-3


class WriterRecipe(StagedRecipe):
    kind: Literal["writer"]
    model: WriterBase
    data: WriterData = WriterData()
    adapter: AdapterTraining = AdapterTraining()
    chooser: ChooserTraining = ChooserTraining()
