"""Batched generation with a Transformers model, on a GPU if there is one."""

import zlib
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from numhg.errors import InputError
from numhg.iteration import chunks
from numhg.llm.generator import CUT_OFF, EMPTY, LOCAL_BATCH, Reply, Request, Usage
from numhg.llm.layout import PromptForm
from numhg.llm.pretrained import Pretrained
from numhg.nn.device import device, on_gpu

_BATCH_TOKENS = 16_384  # of prompts: long ones go in smaller batches


class Local:
    def __init__(self, name: str, revision: str, form: PromptForm, usage: Usage) -> None:
        source, gpu = Pretrained(name, revision), on_gpu()
        self.tokens, self.usage = source.tokenizing(form), usage
        self.model = source.weights("auto" if gpu else torch.float32).to(device()).eval()
        self.model.generation_config = self.tokens.generation_config(self.model.generation_config)
        self.stops = set(self.model.generation_config.eos_token_id)

    def generate(self, requests: Sequence[Request]) -> list[Reply]:
        replies, waiting = {}, defaultdict(list)
        for i, request in enumerate(requests):
            try:
                waiting[request.temperature].append((i, self.tokens.fit(request.prompt)[1]))
            except InputError as error:
                replies[i] = Reply(fault=str(error))
        for temperature, group in waiting.items():
            group.sort(key=lambda pair: len(pair[1]))
            for batch in chunks(group, max(1, min(LOCAL_BATCH, _BATCH_TOKENS // len(group[-1][1])))):
                places, prompts = zip(*batch, strict=True)
                replies |= zip(
                    places,
                    self._batch(prompts, [requests[i].allowed for i in places], temperature),
                    strict=True,
                )
        return [replies[i] for i in range(len(requests))]

    @torch.inference_mode()
    def _batch(
        self, prompts: Sequence[list[int]], allowed: Sequence[Sequence[str]], temperature: float
    ) -> list[Reply]:
        seq2seq, rows = self.tokens.seq2seq, [torch.tensor(ids) for ids in prompts]
        ids, mask = (
            pad_sequence(part, True, filler, "right" if seq2seq else "left").to(self.model.device)
            for part, filler in ((rows, self.tokens.pad), ([torch.ones_like(row) for row in rows], 0))
        )
        options: dict[str, Any] = (
            {"do_sample": True, "temperature": temperature, "top_k": 0} if temperature else {}
        )
        if any(allowed):
            options["prefix_allowed_tokens_fn"] = self._keeping_to(allowed, 1 if seq2seq else ids.shape[1])
        with torch.random.fork_rng():
            # A run can be repeated, yet no two of its batches draw alike.
            torch.manual_seed(zlib.crc32(str([prompts, self.usage.prompt_tokens]).encode()))
            written = self.model.generate(input_ids=ids, attention_mask=mask, **options)
        replies = []
        for prompt, row in zip(prompts, written[:, 1 if seq2seq else ids.shape[1] :].tolist(), strict=True):
            end = next((i for i, token in enumerate(row) if token in self.stops), len(row))
            text = self.tokens.tokenizer.decode(row[:end], skip_special_tokens=True).strip()
            self.usage.add(len(prompt), end)
            fault = CUT_OFF if end == len(row) else "" if text else EMPTY
            replies.append(Reply(fault=fault) if fault else Reply(text))
        return replies

    def _keeping_to(self, allowed: Sequence[Sequence[str]], start: int) -> Callable[[int, Tensor], list[int]]:
        """Gives the tokens that may come next in a row whose reply begins at `start`."""
        onward = [defaultdict[tuple[int, ...], set[int]](set) for _ in allowed]
        for ways, replies in zip(onward, allowed, strict=True):
            for ids in map(self.tokens.target_ids, replies):
                for i, token in enumerate(ids):
                    ways[tuple(ids[:i])].add(token)
        anything = list(range(len(self.tokens.tokenizer)))

        def following(row: int, ids: Tensor) -> list[int]:
            return (
                list(onward[row].get(tuple(ids[start:].tolist()), [self.tokens.pad]))
                if allowed[row]
                else anything
            )

        return following
