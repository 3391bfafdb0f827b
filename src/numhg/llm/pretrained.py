"""Load any decoder-only or encoder-decoder model through Transformers."""

from typing import Any

import torch
from transformers import AutoConfig, AutoModelForCausalLM, AutoModelForSeq2SeqLM, AutoTokenizer

from numhg.llm.layout import PromptForm
from numhg.llm.tokens import Tokenizing
from numhg.nn.hub import loading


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
