"""Recipes: TOML files that say what to train, checked before anything is downloaded."""

import re
import tomllib
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Literal, Self

from packaging.specifiers import SpecifierSet
from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    PositiveFloat,
    PositiveInt,
    ValidationError,
    field_validator,
)

from numhg.data.example import Task
from numhg.errors import InputError
from numhg.models.generator import MAX_SAMPLES, checked_address
from numhg.prompts.layout import Layout, checked_instruction

Share = Annotated[float, Field(ge=0, le=1)]
Arm = Literal["prompt", "answer", "cot", "executed", "voted", "dpo"]
Samples = Annotated[int, Field(ge=1, le=MAX_SAMPLES)]
Seed = Annotated[int, Field(ge=0, lt=2**32)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, allow_inf_nan=False)


class RankerData(Section):
    """Of each list of file names, the first that the data folder has is used."""

    train: list[str]
    hard: list[str] = []
    validation: list[str] = []
    hard_weight: Share = 0.6
    hard_held_back: Share = 0.1
    validation_rows: PositiveInt = 700
    other_style: Share = 0.1
    second_number: Share = 0.15
    arithmetic: Share = 0.6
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
    max_tokens: Annotated[int, Field(ge=64, le=400)] = 160
    max_options: Annotated[int, Field(ge=2)] = 16
    narrow_at: Annotated[int, Field(ge=0)] = 5
    adapt_from: Annotated[int, Field(ge=0)] = 3
    rank: PositiveInt = 32
    easy_share: Share = 0.15
    epochs: PositiveFloat = 2
    batch_size: PositiveInt = 12
    learning_rate: PositiveFloat = 2e-4
    head_learning_rate: PositiveFloat = 1e-3
    evaluations: PositiveInt = 6


class RankerRecipe(Section):
    format: Literal[1]
    kind: Literal["ranker"]
    seed: Seed = 0
    data: RankerData
    screen: ScreenTraining = ScreenTraining()
    judge: JudgeTraining


class WriterBase(Section):
    base: str
    revision: str = "main"
    max_tokens: Annotated[int, Field(ge=48, le=512)] = 200


class WriterData(Section):
    """Of `train`, the first file that the data folder has is used."""

    train: list[str] = []
    rows: PositiveInt | None = None
    validation_rows: PositiveInt = 200
    numberless: Share = 0.4


class AdapterTraining(Section):
    rank: PositiveInt = 16
    epochs: PositiveFloat = 2
    batch_size: PositiveInt = 16
    learning_rate: PositiveFloat = 1.5e-3


class ChooserTraining(Section):
    members: PositiveInt = 4
    epochs: PositiveFloat = 3
    batch_size: PositiveInt = 32
    learning_rate: PositiveFloat = 1e-3


class WriterRecipe(Section):
    format: Literal[1]
    kind: Literal["writer"]
    seed: Seed = 0
    model: WriterBase
    data: WriterData = WriterData()
    adapter: AdapterTraining = AdapterTraining()
    chooser: ChooserTraining = ChooserTraining()


class Model(Section):
    """`transformers` is the range of Transformers versions that the model's own code works with."""

    name: str
    revision: str = "main"
    remote_code: bool = False
    transformers: str = ""

    @field_validator("transformers")
    @classmethod
    def _is_a_range(cls, text: str) -> str:
        return str(SpecifierSet(text))


class ModelData(Section):
    """Of `train`, the first file that the data folder has is used."""

    train: list[str] = []
    task: Task | None = None
    layout: Layout = "cot"
    instruction: Annotated[str, AfterValidator(checked_instruction)] | None = None
    dedupe: bool = True
    copy_share: Share | None = None
    rows: PositiveInt | None = None
    validation_rows: PositiveInt = 300
    max_prompt_tokens: Annotated[int, Field(ge=32)] = 1536
    max_reply_tokens: Annotated[int, Field(ge=8)] = 512


class Training(Section):
    """`batch_size` counts a step's rows on all devices; `device_batch_size` is the most that one holds."""

    epochs: PositiveFloat = 1
    batch_size: PositiveInt = 32
    device_batch_size: PositiveInt = 8
    learning_rate: PositiveFloat
    warmup: Annotated[float, Field(ge=0, lt=1)] = 0.03
    schedule: Literal["cosine", "linear", "constant_with_warmup"] = "cosine"
    weight_decay: Annotated[float, Field(ge=0)] = 0
    precision: Literal["auto", "bf16", "fp32"] = "auto"
    activation_checkpointing: bool = False
    evaluations: PositiveInt = 10


class Lora(Section):
    rank: PositiveInt = 16
    alpha: PositiveInt | None = None
    dropout: Annotated[float, Field(ge=0, lt=1)] = 0
    modules: list[str] = []


class Preference(Section):
    """DPO's loss; and, for the DPO arm of an experiment, how its pairs are made and trained on."""

    beta: PositiveFloat = 0.1
    sft_weight: Annotated[float, Field(ge=0)] = 1
    rows: PositiveInt = 2000
    samples: Samples = 4
    learning_rate: PositiveFloat | None = None


class Served(Section):
    model: str
    base_url: Annotated[str, AfterValidator(checked_address)]


class Comparison(Section):
    """`models` are more base models to put through the same arms; `servers` are only prompted."""

    arms: Annotated[list[Arm], Field(min_length=1)] = ["prompt", "answer", "cot", "executed"]
    models: list[str] = []
    servers: list[Served] = []
    test: list[str] = ["Dev_Numerical_Reasoning.json"]
    test_rows: PositiveInt | None = None
    leave_out_seen: bool = False
    samples: Samples = 5


class ModelRecipe(Section):
    format: Literal[1]
    kind: Literal["sft", "dpo"]
    seed: Seed = 0
    model: Model
    data: ModelData = ModelData()
    training: Training
    lora: Lora | None = None
    preference: Preference = Preference()
    experiment: Comparison = Comparison()

    def for_training(self) -> Self:
        """Without the parts that have no bearing on the weights."""
        loss = Preference(
            **self.preference.model_dump(include={"beta", "sft_weight"} if self.kind == "dpo" else set())
        )
        return self.model_copy(update={"preference": loss, "experiment": Comparison()})

    def for_preference(self, model: str) -> Self:
        """The DPO stage that follows this recipe: one epoch, by default at a tenth of its learning rate."""
        rate = self.preference.learning_rate or self.training.learning_rate / 10
        return self.model_copy(
            update={
                "kind": "dpo",
                "model": Model(name=model, remote_code=self.model.remote_code),
                "data": ModelData(validation_rows=self.data.validation_rows),
                "training": self.training.model_copy(update={"epochs": 1.0, "learning_rate": rate}),
            }
        )


def read_recipe(
    path: Path, model: str | None = None, *, trust_remote_code: bool = False
) -> RankerRecipe | WriterRecipe | ModelRecipe:
    """`model` takes the place of the recipe's own."""
    try:
        table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        if (kind := table.get("kind")) in ("ranker", "writer"):
            if model:
                raise InputError(f"{path}: a {kind}'s base is named in its recipe, not with --model")
            return (RankerRecipe if kind == "ranker" else WriterRecipe).model_validate(table)
        recipe = ModelRecipe.model_validate(table | ({"model": {"name": model}} if model else {}))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise InputError(f"{path}: not valid TOML: {error}") from None
    except ValidationError as error:
        faults = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors())
        raise InputError(f"{path}: {'; '.join(faults)}") from None
    if fault := _obstacle(recipe.model, trust_remote_code):
        raise InputError(f"{path}: {fault}")
    return recipe


def _obstacle(model: Model, trusted: bool) -> str:
    if not SpecifierSet(model.transformers).contains(installed := version("transformers"), prereleases=True):
        return (
            f"model.transformers: {model.name} needs Transformers {model.transformers}, and this is "
            f"{installed}. Export the data with `numhg build --format alpaca`, and train under LLaMA-Factory"
        )
    if model.remote_code and not (re.fullmatch("[0-9a-f]{40}", model.revision) or Path(model.name).is_dir()):
        return "model.revision: a model that runs its own code must be pinned to a whole commit id"
    if model.remote_code and not trusted:
        return f"model.remote_code: {model.name} runs code of its own; allow that with --trust-remote-code"
    return ""
