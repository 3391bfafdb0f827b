"""Public models: finding their files in a folder, in the Hugging Face cache, or on the hub."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from numhg.errors import InputError, NumhgError
from numhg.io.download import download
from numhg.nn.cache import in_turn
from numhg.nn.cores import stop_if_given_up
from numhg.quantities.lexicon import flat

BASE_FILES = ("config.json", "tokenizer.json", "model.safetensors")


def _repository(name: str) -> Path:
    """A model's folder in the hub's cache."""
    from huggingface_hub.constants import HF_HUB_CACHE

    return Path(HF_HUB_CACHE, f"models--{name.replace('/', '--')}")


def cached(name: str, file: str, revision: str) -> Path | None:
    # A commit's file needs no looking up, which spares most runs the slow import of the hub's client.
    if (pinned := _repository(name) / "snapshots" / revision / file).is_file():
        return pinned
    from huggingface_hub import try_to_load_from_cache

    try:
        found = try_to_load_from_cache(name, file, revision=revision)
    except ValueError:  # not a name that the hub could have
        return None
    return Path(found) if isinstance(found, str) else None


def is_cached(name: str, revision: str) -> bool:
    """Whether the cache has all that Transformers needs of a model. A download may have been cut short."""

    def has(file: str) -> bool:
        if index := cached(name, f"{file}.index.json", revision):
            return all(map(has, set(json.loads(index.read_bytes())["weight_map"].values())))
        return bool(cached(name, file, revision))

    needs = (
        ("config.json",),
        ("tokenizer_config.json",),
        ("tokenizer.json", "tokenizer.model", "spiece.model", "vocab.txt", "vocab.json"),
        ("model.safetensors", "pytorch_model.bin"),
    )
    return all(any(map(has, files)) for files in needs)


def located(name: str, revision: str = "main") -> str:
    """A cached model's folder, or else its name. Given a name, Transformers always asks the hub."""
    config = cached(name, "config.json", revision)
    return str(config.parent) if config and not Path(name).exists() and is_cached(name, revision) else name


def base_folder(name: str, revision: str) -> Path:
    """The folder that holds a base model's files. A model that is already cached costs no request."""
    if Path(name).is_dir():
        return Path(name)
    try:
        paths = [cached(name, file, revision) or _fetch(name, file, revision) for file in BASE_FILES]
    except NumhgError:
        raise
    except Exception as error:  # the hub's client raises its own errors and its HTTP library's
        way = by_hand(f"{name} {' '.join(BASE_FILES)} --revision {revision}")
        raise NumhgError(
            f"cannot download {name} from huggingface.co ({type(error).__name__}): {way}"
        ) from error
    return paths[0].parent


def _fetch(name: str, file: str, revision: str) -> Path:
    """The hub's client starts a cut download anew. So weights are put in its cache, where it finds them."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url
    from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined]

    if file.endswith(".safetensors"):
        url = hf_hub_url(name, file, revision=revision)
        digest = get_hf_file_metadata(url).etag or ""
        if not re.fullmatch("[0-9a-f]{40,64}", digest):
            raise NumhgError(f"cannot download {name}: the hub gave no digest for its weights")
        blob = _repository(name) / "blobs" / digest
        blob.parent.mkdir(parents=True, exist_ok=True)
        with in_turn(blob.parents[1] / ".download.lock"):
            if not blob.exists():
                download(url, blob, digest, name, build_hf_headers(), stop_if_given_up)
    return Path(hf_hub_download(name, file, revision=revision))


def by_hand(download: str) -> str:
    return (
        f"on a machine with a network, run `hf download {download}`, and copy its ~/.cache/huggingface "
        "to the same place here, or to the folder that HF_HOME names"
    )


@contextmanager
def loading(name: str) -> Iterator[None]:
    try:
        yield
    except NumhgError:
        raise
    except Exception as error:  # Transformers passes on its own errors, the hub's and each file format's
        cause, settings = flat(str(error))[:240], []
        if "trust_remote_code" in str(error):
            cause = "it needs to run code of its own. Serve it with vLLM, and give its address"
            settings = ["base_url"]
        elif isinstance(error, OSError) and not Path(name).exists():
            cause = f"{cause.rstrip('.')}. If the hub is out of reach: {by_hand(name)}"
        raise InputError(
            f"cannot load {name} from a folder or the Hugging Face hub: {cause}", settings=settings
        ) from error
