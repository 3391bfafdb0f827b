"""Public models: finding their files in a folder, in the Hugging Face cache, or on the hub."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from numhg.errors import InputError, NumhgError
from numhg.quantities.lexicon import flat

BASE_FILES = ("config.json", "tokenizer.json", "model.safetensors")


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


@contextmanager
def loading(name: str) -> Iterator[None]:
    try:
        yield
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
