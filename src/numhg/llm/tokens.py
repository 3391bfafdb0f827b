"""Prompts and targets as token ids. Training and inference both come through here, so they agree."""

import re
from typing import Any

from transformers import GenerationConfig

from numhg.errors import InputError
from numhg.llm.layout import Prompt, PromptForm, as_text
from numhg.llm.shorten import shorten
from numhg.quantities.lexicon import any_of

_PLAIN_CUE = "\n#Reply\n"  # for a decoder that has no chat template
_PROBE = "Answer: 0"
_USUAL_WINDOW = 4096


class Tokenizing:
    """`stop` is the token that ends a reply: the template's end of turn, or else EOS."""

    def __init__(self, tokenizer: Any, config: Any, form: PromptForm) -> None:
        self.tokenizer, self.seq2seq = tokenizer, bool(config.is_encoder_decoder)
        self.chat = bool(tokenizer.chat_template) and not self.seq2seq
        added = {i: t.content for i, t in tokenizer.added_tokens_decoder.items()}
        control = {i: token for i, token in added.items() if re.fullmatch(r"[<\[].+[>\]]", token)}
        self._markup = re.compile(any_of(control.values()) if control else "(?!)")
        self.stop: int = tokenizer.eos_token_id
        self._lead = ""
        if self.chat:
            asked, answered = self._render("?"), self._render("?", _PROBE)
            before, _, after = answered.rpartition(_PROBE)
            self._lead = before.removeprefix(asked) if before.startswith(asked) else ""
            self.stop = next((i for i in self._ids(after) if i in control), self.stop)
        if self.stop is None:
            raise InputError("the model's tokenizer has no token that ends a reply")
        self.pad: int = self.stop if tokenizer.pad_token_id is None else tokenizer.pad_token_id
        stated = (
            getattr(config.get_text_config(), "max_position_embeddings", None),
            tokenizer.model_max_length,
        )
        window = next((size for size in stated if size and size < 10**8), _USUAL_WINDOW)
        self.max_reply = min(form.max_reply_tokens, window if self.seq2seq else window // 2)
        room = window if self.seq2seq else window - self.max_reply
        # T5's positions are relative, so a recipe may give it more than it was pretrained on.
        unbounded = self.seq2seq and not stated[0]
        self.max_prompt = min(form.max_prompt_tokens or room, 10**8 if unbounded else room)

    def fit(self, prompt: Prompt) -> tuple[Prompt, list[int]]:
        """The prompt as the model will see it, its article shortened if need be, and its ids."""
        if len(ids := self._prompt_ids(prompt)) <= self.max_prompt:
            return prompt, ids
        prompt = shorten(prompt, lambda shorter: len(self._prompt_ids(shorter)) <= self.max_prompt)
        return prompt, self._prompt_ids(prompt)

    def target_ids(self, target: str) -> list[int]:
        """The ids that follow a prompt's, ending in `stop`."""
        target = self._lead + as_text(target, self._markup)
        if self.seq2seq:
            return [*self._ids(target), self.stop]
        # Alone, a text's first word can be tokenized differently than after a prompt.
        ending = self._render("?") if self.chat else _PLAIN_CUE
        before, whole = self._ids(ending), self._ids(ending + target)
        return [*(whole[len(before) :] if whole[: len(before)] == before else self._ids(target)), self.stop]

    def generation_config(self, stored: GenerationConfig) -> GenerationConfig:
        """Greedy, up to `stop`. A model's own settings, such as a repetition penalty, hinder copying."""
        ends = stored.eos_token_id if isinstance(stored.eos_token_id, list) else [stored.eos_token_id]
        return GenerationConfig(
            bos_token_id=stored.bos_token_id,
            eos_token_id=list(dict.fromkeys([self.stop, *(end for end in ends if end is not None)])),
            pad_token_id=self.pad,
            decoder_start_token_id=stored.decoder_start_token_id,
            max_new_tokens=self.max_reply,
            use_cache=True,
        )

    def _prompt_ids(self, prompt: Prompt) -> list[int]:
        text = as_text(prompt.text, self._markup)
        if self.chat:  # the template has put in any BOS already
            return self._ids(self._render(text))
        ids: list[int] = self.tokenizer.encode(text if self.seq2seq else text + _PLAIN_CUE, verbose=False)
        return ids if self.seq2seq or ids[-1] != self.stop else ids[:-1]

    def _render(self, text: str, reply: str = "") -> str:
        turns = [{"role": "user", "content": text}, {"role": "assistant", "content": reply}][
            : 1 + bool(reply)
        ]
        return str(
            self.tokenizer.apply_chat_template(
                turns, tokenize=False, add_generation_prompt=not reply, enable_thinking=False
            )
        )

    def _ids(self, text: str) -> list[int]:
        return list(self.tokenizer.encode(text, add_special_tokens=False, verbose=False))
