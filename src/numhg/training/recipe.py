"""Recipes: TOML files that say what to train, checked before anything is downloaded."""

import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from numhg.errors import InputError

Share = Annotated[float, Field(ge=0, le=1)]
Checked = TypeVar("Checked", bound=BaseModel)


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, allow_inf_nan=False)


class Recipe(Section):
    format: Literal[1]
    kind: str
    seed: Annotated[int, Field(ge=0, lt=2**32)] = 0


class StagedRecipe(Recipe):
    """Training goes on from the model that the recipe `first` makes. Its path counts from this recipe."""

    first: str | None = None


def read_table(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise InputError(f"{path}: not valid TOML: {error}") from None


def validated(form: type[Checked], table: dict[str, Any], path: Path | str) -> Checked:
    try:
        return form.model_validate(table)
    except ValidationError as error:
        faults = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}".lstrip(": ") for e in error.errors())
        raise InputError(f"{path}: {'; '.join(faults)}") from None
