"""Where models' files are: in the package, in a folder, or in the Hugging Face cache."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from pydantic import BaseModel, ValidationError

from numhg.errors import InputError, NumhgError
from numhg.prompts.layout import PromptForm

if TYPE_CHECKING:
    from numhg.models.headliner import Headliner
    from numhg.models.ranker import Ranker

Model = TypeVar("Model")
Settings = TypeVar("Settings", bound=BaseModel)

BUILT_IN = Path(__file__).parent / "builtin"
BASE_FILES = ("config.json", "tokenizer.json", "model.safetensors")
FORM_FILE = "numhg.json"


@dataclass
class Kind(Generic[Model]):
    """A kind of built-in model. The last one of each kind to be used stays loaded, and the jobs share it."""

    name: str
    loader: Callable[[Path], Model]
    _loaded: tuple[list[object], Model] | None = None
    _loading: Lock = field(default_factory=Lock)

    @property
    def settings(self) -> str:
        return f"{self.name}.json"

    @property
    def weights(self) -> str:
        return f"{self.name}.safetensors"

    def is_in(self, folder: str | Path) -> bool:
        return Path(folder, self.settings).is_file()

    def load(self, folder: Path) -> Model:
        with self._loading:
            if not self._loaded or self._loaded[0] != fingerprint(folder):
                self._loaded = fingerprint(folder), self.loader(folder)
            return self._loaded[1]

    def read(self, folder: Path, form: type[Settings]) -> tuple[Settings, dict[str, Any]]:
        from safetensors import SafetensorError
        from safetensors.torch import load_file

        try:
            return form.model_validate_json((folder / self.settings).read_bytes()), load_file(
                folder / self.weights
            )
        except (OSError, SafetensorError, ValidationError) as error:
            raise InputError(
                f"{folder}: not a {self.name} in a format that this version reads (format 1)"
            ) from error


def _ranker(folder: Path) -> "Ranker":
    from numhg.models.ranker import Ranker

    return Ranker.load(folder)


def _headliner(folder: Path) -> "Headliner":
    from numhg.models.headliner import Headliner

    return Headliner.load(folder)


RANKER, WRITER = Kind("ranker", _ranker), Kind("writer", _headliner)


def read_prompt_form(model: str, *, hub: bool) -> PromptForm | None:
    """The form in a file, a model's folder, or with `hub` its repository; None if there is none."""
    path = Path(model, FORM_FILE) if Path(model).is_dir() else Path(model)
    if hub and not Path(model).exists():
        from transformers.utils.hub import cached_file

        # A model that cannot be reached is reported when it is loaded.
        with suppress(OSError, ValueError):
            path = Path(cached_file(model, FORM_FILE) or path)
    try:
        return PromptForm.model_validate_json(path.read_bytes()) if path.is_file() else None
    except ValidationError:
        raise InputError(f"{path}: not a prompt form that this version reads (format 1)") from None


def fingerprint(model: str | Path) -> list[object]:
    """What tells a model from another in the same place, such as one trained again."""
    folder = Path(model)
    files = sorted(folder.glob("*.safetensors")) if folder.is_dir() else []
    return [str(model), *((file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files)]


def base_folder(name: str, revision: str) -> Path:
    """The folder that holds a base model's files. A model that is already cached costs no request."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    if Path(name).is_dir():
        return Path(name)
    try:
        paths = [
            cached
            if isinstance(cached := try_to_load_from_cache(name, file, revision=revision), str)
            else hf_hub_download(name, file, revision=revision)
            for file in BASE_FILES
        ]
    except Exception as error:  # the hub's client raises its own errors and its HTTP library's
        way = by_hand(f"{name} {' '.join(BASE_FILES)} --revision {revision}")
        raise NumhgError(
            f"cannot download {name} from huggingface.co ({type(error).__name__}): {way}"
        ) from error
    return Path(paths[0]).parent


def by_hand(download: str) -> str:
    return (
        f"on a machine with a network, run `hf download {download}`, and copy its ~/.cache/huggingface "
        "to the same place here, or to the folder that HF_HOME names"
    )
