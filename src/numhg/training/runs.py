"""A run's folder: its record, its checkpoints, and the rule that no run is overwritten."""

import hashlib
import json
import platform
import shutil
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, ValidationError

from numhg.errors import InputError
from numhg.io.atomic import write_text

RECORD_FILE = "run.json"
_LIBRARIES = ("cot-numhg", "torch", "transformers", "trl", "peft", "accelerate")


class Run(BaseModel):
    """What run.json holds. `data` has each input file's SHA-256; `results` is filled in at the end."""

    format: Literal[1] = 1
    recipe: dict[str, Any]
    data: dict[str, str]
    versions: dict[str, str]
    results: dict[str, Any] | None = None

    @classmethod
    def planned(cls, recipe: BaseModel, *files: Path) -> Self:
        versions = {"python": platform.python_version()} | {name: version(name) for name in _LIBRARIES}
        data = {file.name: digest(file) for file in files}
        return cls(recipe=recipe.model_dump(mode="json", exclude_defaults=True), data=data, versions=versions)

    def found_in(self, folder: Path) -> Self | None:
        """This run as the folder has it, finished or not; None if the folder is free. All else is refused."""
        if is_free(folder):
            return None
        try:
            earlier = self.model_validate_json((folder / RECORD_FILE).read_bytes())
        except (FileNotFoundError, ValidationError):
            raise occupied(folder, "other files") from None
        if not (earlier.results or last_checkpoint(folder)):  # it failed before it had anything to lose
            return None
        if (earlier.recipe, sorted(earlier.data.values())) != (self.recipe, sorted(self.data.values())):
            raise occupied(
                folder, f"a run of {'another recipe' if earlier.recipe != self.recipe else 'other data'}"
            )
        return earlier

    def save(self, folder: Path) -> None:
        write_text(folder / RECORD_FILE, self.model_dump_json(indent=1) + "\n")


def is_free(folder: Path) -> bool:
    return not folder.exists() or all(path.name.startswith(".") for path in folder.iterdir())


def finished_run(folder: Path) -> Run | None:
    with suppress(FileNotFoundError, ValidationError):
        if (run := Run.model_validate_json((folder / RECORD_FILE).read_bytes())).results:
            return run
    return None


def occupied(folder: Path, what: str) -> InputError:
    return InputError(f"{folder} already holds {what}: remove it, or choose another folder with -o")


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def last_checkpoint(folder: Path) -> Path | None:
    """The latest whole one. The trainer writes its state last, so one without was cut short."""
    whole = {}
    for checkpoint in folder.glob("checkpoint-*"):
        try:
            whole[json.loads((checkpoint / "trainer_state.json").read_bytes())["global_step"]] = checkpoint
        except (FileNotFoundError, ValueError):
            continue
    return whole[max(whole)] if whole else None


def remove_checkpoints(folder: Path) -> None:
    for checkpoint in folder.glob("checkpoint-*"):
        shutil.rmtree(checkpoint)
