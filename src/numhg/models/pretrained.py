"""Load any decoder-only or encoder-decoder model through Transformers."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from transformers import AutoConfig, AutoModelForCausalLM, AutoModelForSeq2SeqLM, AutoTokenizer

from numhg.errors import InputError
from numhg.models.store import by_hand
from numhg.models.tokens import Tokenizing
from numhg.prompts.layout import PromptForm
from numhg.quantities.lexicon import flat


class Pretrained:
    """A model's configuration and tokenizer. Its weights, which cost far more, load on request."""

    def __init__(self, name: str, revision: str = "main", *, trust_remote_code: bool = False) -> None:
        self.name = name
        self._source: dict[str, Any] = {"revision": revision, "trust_remote_code": trust_remote_code}
        with loading(name):
            self.config = AutoConfig.from_pretrained(name, **self._source)
            self.tokenizer = AutoTokenizer.from_pretrained(name, **self._source)

    def tokenizing(self, form: PromptForm) -> Tokenizing:
        return Tokenizing(self.tokenizer, self.config, form)

    def weights(self, dtype: torch.dtype | str, **options: Any) -> Any:
        """Left to itself, Transformers keeps the stored dtype, in which small updates round to nothing."""
        kind = AutoModelForSeq2SeqLM if self.config.is_encoder_decoder else AutoModelForCausalLM
        with loading(self.name):
            return kind.from_pretrained(self.name, dtype=dtype, **self._source, **options)


@contextmanager
def loading(name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # Transformers passes on its own errors, the hub's and each file format's
        cause = flat(str(error))[:240]
        if "trust_remote_code" in str(error):
            cause = "it needs to run code of its own. Serve it with vLLM, and use --base-url"
        elif isinstance(error, OSError) and not Path(name).exists():
            cause = f"{cause.rstrip('.')}. If the hub is out of reach: {by_hand(name)}"
        raise InputError(f"cannot load {name} from a folder or the Hugging Face hub: {cause}") from error


def has_fast_bf16() -> bool:
    if torch.cuda.is_available():
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu._is_avx512_bf16_supported())
