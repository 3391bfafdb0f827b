"""Load any decoder-only or encoder-decoder model through Transformers."""

from typing import Any

import torch
from transformers import (
    AutoConfig,
    AutoModelForCausalLM,
    AutoModelForSeq2SeqLM,
    AutoTokenizer,
    PreTrainedConfig,
)

from numhg.llm import chatglm
from numhg.llm.layout import PromptForm
from numhg.llm.tokens import Tokenizing
from numhg.nn.hub import loading, located


class Pretrained:
    """A model's configuration and tokenizer. Its weights, which cost far more, load on request."""

    def __init__(self, name: str, revision: str = "main", *, trust_remote_code: bool = False) -> None:
        self.name, self._place = name, located(name, revision)
        self._source: dict[str, Any] = {"revision": revision, "trust_remote_code": trust_remote_code}
        with loading(name):
            stored = PreTrainedConfig.get_config_dict(self._place, revision=revision)[0]
            self._is_chatglm = stored.get("model_type") == chatglm.MODEL_TYPE and not trust_remote_code
            if self._is_chatglm:
                self.tokenizer = chatglm.read_tokenizer(self._place, revision)
                self.config: Any = chatglm.read_config(stored, self.tokenizer)
            else:
                self.config = AutoConfig.from_pretrained(self._place, **self._source)
                self.tokenizer = AutoTokenizer.from_pretrained(self._place, **self._source)

    def tokenizing(self, form: PromptForm) -> Tokenizing:
        return Tokenizing(self.tokenizer, self.config, form)

    def weights(self, dtype: torch.dtype | str, **options: Any) -> Any:
        """Left to itself, Transformers keeps the stored dtype, in which small updates round to nothing."""
        kind = AutoModelForSeq2SeqLM if self.config.is_encoder_decoder else AutoModelForCausalLM
        with loading(self.name):
            if self._is_chatglm:
                model = chatglm.read_weights(
                    self._place, self._source["revision"], self.config, dtype=dtype, **options
                )
            else:
                model = kind.from_pretrained(self._place, dtype=dtype, **self._source, **options)
        model.name_or_path = self.name  # an adapter records it as its base
        return model
