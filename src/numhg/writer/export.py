"""The writer's graphs."""

from pathlib import Path

import torch
from torch import Tensor, nn

from numhg.iteration import chunks
from numhg.nn.base import config_of
from numhg.nn.export import exported
from numhg.writer.choice import VALUES
from numhg.writer.chooser import Chooser
from numhg.writer.t5 import TextDecoder, TextEncoder


def chooser(base: Path) -> bytes:
    width = config_of(base)["d_model"]
    network = Chooser(width)
    examples = [(torch.zeros(5, VALUES), [0]), (torch.zeros(5, 3, width).half(), [0])]
    return exported(network.one, examples, network)


def encoder(base: Path) -> bytes:
    """From an opening's tokens to their states, and then its memory."""
    reading, writing = TextEncoder(base, None), TextDecoder(base, None)

    def read(ids: Tensor) -> list[Tensor]:
        states = reading(ids)
        return [states, *writing.remember(states)]

    return exported(read, [(torch.arange(9), [0])], nn.ModuleList([reading, writing]))


def decoder(base: Path, articles: int, tried: int) -> bytes:
    """One step, for the drafts on a fixed number of `articles`, any of which may have none.

    It takes the drafts' tokens, their parents' rows in the past, the past, and each one's rows and memory.
    It gives the log-probabilities of all tokens, those of the best `tried`, those tokens, and the new past.
    """
    network = TextDecoder(base, None)
    layers, heads, width = len(network.stack.block), network.heads, network.head_width

    def step(tokens: Tensor, parents: Tensor, *rest: Tensor) -> list[Tensor]:
        past = [layer.index_select(0, parents) for layer in rest[: 2 * layers]]
        given = [(rows, memory) for rows, *memory in chunks(rest[2 * layers :], 1 + 2 * layers)]
        logits, past = network.step(tokens, past, given)
        chances = logits.log_softmax(1)
        return [chances, *chances.topk(tried), *past]

    examples = [(torch.zeros(2 * articles, dtype=torch.long), [0]) for _ in range(2)]
    examples += [(torch.zeros(3, heads, 5, width), [0, 2]) for _ in range(2 * layers)]
    for _ in range(articles):
        examples.append((torch.arange(2), [0]))
        for _ in range(layers):
            examples += [(torch.zeros(heads, width, 7), [2]), (torch.zeros(heads, 7, width), [1])]
    return exported(step, examples, network)
