"""A built-in kind of model on disk: NAME.json holds its settings, and NAME.safetensors its weights."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from threading import Lock
from typing import Any, Generic, TypeVar

import numpy as np
from pydantic import BaseModel, ValidationError

from numhg.errors import InputError
from numhg.io.atomic import replacing, write_text
from numhg.nn import Array
from numhg.nn.device import named_device

Model = TypeVar("Model")
Weight = TypeVar("Weight")
Settings = TypeVar("Settings", bound=BaseModel)


@dataclass
class Kind(Generic[Model]):
    """The last model of each kind to be used stays loaded, and the jobs share it.

    `numhg.NAME.store` loads and saves the kind. It is imported on first use, since it brings in the runtime.
    """

    name: str
    _loaded: tuple[list[object], Model] | None = None
    _loading: Lock = field(default_factory=Lock)

    @property
    def built_in(self) -> Path:
        return Path(__file__).parents[1] / self.name / "builtin"

    def is_in(self, folder: str | Path) -> bool:
        return Path(folder, f"{self.name}.json").is_file()

    def chosen(self, folder: str | Path | None) -> Path:
        """`folder` if it holds a model of this kind, and otherwise the built-in one's."""
        return Path(folder) if folder and self.is_in(folder) else self.built_in

    def load(self, folder: Path) -> Model:
        with self._loading:
            key = [*fingerprint(folder), named_device()]
            if not self._loaded or self._loaded[0] != key:
                self._loaded = key, import_module(f"numhg.{self.name}.store").load(folder)
            return self._loaded[1]


def read_model(
    folder: Path, name: str, form: type[Settings], wanted: tuple[str, ...] = ("",)
) -> tuple[Settings, dict[str, Array]]:
    """Its settings, and the weights whose names start in one of the ways `wanted`."""
    from safetensors import SafetensorError

    try:
        settings = form.model_validate_json((folder / f"{name}.json").read_bytes())
        return settings, read_arrays(folder / f"{name}.safetensors", wanted)
    except (OSError, KeyError, SafetensorError, ValidationError) as error:
        raise InputError(f"{folder}: not a {name} in a format that this version reads") from error


def read_arrays(path: Path, wanted: tuple[str, ...] = ("",)) -> dict[str, Array]:
    """Every kind of float becomes fp32."""
    from safetensors import deserialize

    # numpy has no floats of one byte: a sign, four bits of exponent and three of fraction.
    exponent, fraction = np.divmod(np.arange(128), 8)
    sizes = np.ldexp(fraction / 8 + (exponent > 0), exponent.clip(min=1) - 7)
    bytes_as_floats = np.concatenate([sizes, -sizes], dtype=np.float32)
    readers: dict[str, Callable[[bytes], Array]] = {
        "I64": lambda data: np.frombuffer(data, "<i8"),
        "F32": lambda data: np.frombuffer(data, "<f4"),
        "F16": lambda data: np.frombuffer(data, "<f2").astype(np.float32),
        "F8_E4M3": lambda data: bytes_as_floats.take(np.frombuffer(data, np.uint8)),
    }
    return {
        name: readers[tensor["dtype"]](tensor["data"]).reshape(tensor["shape"])
        for name, tensor in deserialize(path.read_bytes())
        if name.startswith(wanted)
    }


def part(weights: Mapping[str, Weight], prefix: str) -> dict[str, Weight]:
    return {name.removeprefix(prefix): weight for name, weight in weights.items() if name.startswith(prefix)}


def write_model(folder: Path, name: str, settings: BaseModel, weights: dict[str, Any]) -> None:
    write_tensors(folder / f"{name}.safetensors", weights)
    write_text(folder / f"{name}.json", settings.model_dump_json() + "\n")


def write_tensors(path: Path, tensors: dict[str, Any]) -> None:
    from safetensors.torch import save

    with replacing(path) as draft:
        draft.write_bytes(save(tensors))


def fingerprint(model: str | Path) -> list[object]:
    """What tells a model from another in the same place, such as one trained again."""
    folder = Path(model)
    files = sorted(folder.glob("*.safetensors")) if folder.is_dir() else []
    return [str(model), *((file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files)]
