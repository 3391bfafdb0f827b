"""The recipe of a language model's fine-tuning, and of its ablation."""

import re
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, Self

from packaging.specifiers import SpecifierSet
from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    PositiveFloat,
    PositiveInt,
    field_validator,
    model_validator,
)

from numhg.dataset.example import Task
from numhg.errors import InputError, needs_extra
from numhg.llm.generator import CONCURRENCY, MAX_SAMPLES, checked_address, checked_fields
from numhg.llm.layout import Layout, checked_instruction
from numhg.training.recipe import Recipe, Section, Share, read_table, validated

Arm = Literal["prompt", "answer", "calculation", "constrained", "cot", "executed", "voted", "dpo"]
Samples = Annotated[int, Field(ge=1, le=MAX_SAMPLES)]


class ArmKind(NamedTuple):
    """`layout` is what its model was trained on. Unless `executed`, an answer is scored as it was stated."""

    title: str
    layout: Layout | None
    executed: bool = False
    blanks_only: bool = False


ARMS: dict[Arm, ArmKind] = {
    "prompt": ArmKind("prompt only", None),
    "answer": ArmKind("answer-only SFT", "answer"),
    "calculation": ArmKind("calculation SFT", "calculation", executed=True),
    "constrained": ArmKind("calculation SFT, constrained", "calculation", executed=True, blanks_only=True),
    "cot": ArmKind("CoT SFT", "cot"),
    "executed": ArmKind("CoT SFT, executed", "cot", executed=True, blanks_only=True),
    "voted": ArmKind("CoT SFT, executed, voted", "cot", executed=True, blanks_only=True),
    "dpo": ArmKind("CoT SFT and DPO", "cot", executed=True),
}
DEV_FILES: dict[Task, str] = {
    "fill": "Dev_Numerical_Reasoning.json",
    "headline": "Dev_Headline_Generation.json",
}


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


def _as_list(value: object) -> object:
    """The trainer takes one name, or "none", as well as a list."""
    return [] if value == "none" else [value] if isinstance(value, str) else value


class Training(Section):
    """`batch_size` counts a step's rows on all devices; `device_batch_size` is the most that one holds."""

    epochs: PositiveFloat = 1
    batch_size: PositiveInt = 32
    device_batch_size: PositiveInt = 8
    learning_rate: PositiveFloat
    warmup: Annotated[float, Field(ge=0, lt=1)] = 0.03
    schedule: Literal["cosine", "linear", "constant_with_warmup"] = "cosine"
    weight_decay: Annotated[float, Field(ge=0)] = 0
    dropout: bool = True
    precision: Literal["auto", "bf16", "fp32"] = "auto"
    activation_checkpointing: bool = False
    evaluations: PositiveInt = 10
    report_to: Annotated[list[Literal["tensorboard", "wandb"]], BeforeValidator(_as_list)] = []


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


class Teacher(Section):
    """A model that writes the steps. The temperature is that of the paper's teacher.

    `max_tokens`, where it is set, holds for thought and reply together. `extra` goes into each request.
    """

    model: str
    base_url: Annotated[str, AfterValidator(checked_address)] | None = None
    temperature: Annotated[float, Field(ge=0, le=2)] = 0.3
    max_tokens: PositiveInt | None = None
    extra: Annotated[dict[str, Any], AfterValidator(checked_fields)] = {}
    attempts: Annotated[int, Field(ge=1, le=10)] = 3
    concurrency: PositiveInt = CONCURRENCY

    @model_validator(mode="after")
    def _has_a_server_for_extra(self) -> Self:
        if self.extra and not self.base_url:
            raise InputError("extra request fields need a base URL")
        return self


class Comparison(Section):
    """`models` are more base models to put through the same arms; `servers` are only prompted.

    Each arm is trained once for each of `seeds`. The recipe's own seed picks the test rows and the teacher's.
    """

    arms: Annotated[list[Arm], Field(min_length=1)] = ["prompt", "answer", "cot", "executed"]
    models: list[str] = []
    servers: list[Served] = []
    seeds: list[Annotated[int, Field(ge=0, lt=2**32)]] = []
    teacher: Teacher | None = None
    test: list[str] = []
    test_rows: PositiveInt | None = None
    leave_out_seen: bool = False
    samples: Samples = 5


class ModelRecipe(Recipe):
    kind: Literal["sft", "dpo"]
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
        training = self.training.model_copy(update={"report_to": []})
        return self.model_copy(update={"training": training, "preference": loss, "experiment": Comparison()})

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


def read_recipe(path: Path, model: str | None = None, *, trust_remote_code: bool = False) -> ModelRecipe:
    """`model` takes the place of the recipe's own."""
    recipe = validated(ModelRecipe, read_table(path) | ({"model": {"name": model}} if model else {}), path)
    if fault := _obstacle(recipe.model):
        raise InputError(f"{path}: {fault}")
    if absent := [name for name in recipe.training.report_to if not find_spec(name)]:
        raise InputError(f"{path}: training.report_to: {absent[0]} is not installed: pip install {absent[0]}")
    if recipe.model.remote_code and not trust_remote_code:
        cause = f"model.remote_code: {recipe.model.name} runs code of its own, which needs your leave"
        raise InputError(cause, settings=["trust_remote_code"]).at(path)
    return recipe


def _obstacle(model: Model) -> str:
    with needs_extra("train"):
        installed = version("transformers")
    if not SpecifierSet(model.transformers).contains(installed, prereleases=True):
        return (
            f"model.transformers: {model.name} needs Transformers {model.transformers}, and this is "
            f"{installed}. Export the data with `numhg build --format alpaca`, and train under LLaMA-Factory"
        )
    if model.remote_code and not (re.fullmatch("[0-9a-f]{40}", model.revision) or Path(model.name).is_dir()):
        return "model.revision: a model that runs its own code must be pinned to a whole commit id"
    return ""
