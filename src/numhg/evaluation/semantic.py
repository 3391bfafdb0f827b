"""BERTScore and MoverScore, with the shared task's settings, on a processor or a GPU."""

import math
import string
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import ot
import torch
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer

from numhg.evaluation.scores import Measure
from numhg.iteration import chunks
from numhg.nn.device import device
from numhg.nn.hub import loading, located

_MAX_TOKENS = 128
_AT_ONCE = 32


@dataclass(frozen=True, slots=True)
class BertModel:
    """`baseline` is the F1 of unrelated sentences, as BERTScore's authors measured it for that layer."""

    name: str
    layer: int
    baseline: float


ROBERTA_LARGE = BertModel("FacebookAI/roberta-large", 17, 0.83122575)
DISTILBERT = "distilbert/distilbert-base-uncased"


def semantic_scores(gold: Sequence[str], headlines: Sequence[str]) -> dict[str, Measure]:
    return {
        "BERTScore": bert_score(gold, headlines, ROBERTA_LARGE),
        "MoverScore": mover_score(gold, headlines, DISTILBERT),
    }


def bert_score(gold: Sequence[str], headlines: Sequence[str], model: BertModel) -> Measure:
    """Each token is matched with the other text's nearest. An empty headline has an F1 of 0."""
    tokenizer, encoder = _load(model.name)
    encoder.encoder.layer = encoder.encoder.layer[: model.layer]
    # Without the space, a first word is other tokens than the same word further on.
    sides = (
        _vectors(encoder, tokenizer, _ids(tokenizer, [f" {t}" for t in texts])) for texts in (gold, headlines)
    )
    scores = []
    for expected, given, text, headline in zip(*sides, gold, headlines, strict=True):
        cosines = given @ expected.T
        precision, recall = cosines[1:-1].amax(1).mean(), cosines[:, 1:-1].amax(0).mean()
        f1 = float(2 * precision * recall / (precision + recall)) if text and headline else 0.0
        scores.append((f1 - model.baseline) / (1 - model.baseline))
    return Measure(
        scores, f"F1, {model.name}, layer {model.layer}, no idf, rescaled from {model.baseline:.4f}"
    )


def mover_score(gold: Sequence[str], headlines: Sequence[str], model: str) -> Measure:
    """The cost of moving one text's words onto the other's. A headline with no word that counts scores 0."""
    tokenizer, encoder = _load(model)
    sides = [_ids(tokenizer, texts) for texts in (gold, headlines)]
    weights = (_weights(tokenizer, side) for side in sides)
    vectors = (_vectors(encoder, tokenizer, side) for side in sides)
    scores = []
    for one, other, expected, given in zip(*weights, *vectors, strict=True):
        if not (one.any() and other.any()):
            scores.append(0.0)
            continue
        distances = torch.cdist(expected.double(), given.double())
        cost = ot.emd2((one / one.sum()).numpy(), (other / other.sum()).numpy(), distances.numpy())
        scores.append(1 / (1 + float(cost)))
    return Measure(scores, f"1/(1+d), {model}, last layer, unigrams, idf, no stop words")


def _weights(tokenizer: Any, texts: list[list[int]]) -> Iterator[Tensor]:
    """Inverse document frequency among `texts`; nothing for punctuation and the later pieces of a word."""
    counts = Counter(i for ids in texts for i in set(ids))
    for ids in texts:
        counted = [
            "##" not in token and token not in set(string.punctuation)
            for token in tokenizer.convert_ids_to_tokens(ids)
        ]
        rarities = [math.log((len(texts) + 1) / (counts[i] + 1)) for i in ids]
        yield torch.tensor(rarities, dtype=torch.double) * torch.tensor(counted)


def _load(name: str) -> tuple[Any, Any]:
    with loading(name):
        encoder = AutoModel.from_pretrained(located(name), dtype=torch.float32)
        return AutoTokenizer.from_pretrained(located(name)), encoder.to(device()).eval()


def _ids(tokenizer: Any, texts: Sequence[str]) -> list[list[int]]:
    return list(
        tokenizer(texts, truncation=True, max_length=_MAX_TOKENS, split_special_tokens=True)["input_ids"]
    )


def _vectors(encoder: Any, tokenizer: Any, texts: list[list[int]]) -> Iterator[Tensor]:
    for some in chunks(texts, _AT_ONCE):
        with torch.inference_mode():
            states = encoder(**tokenizer.pad({"input_ids": some}, return_tensors="pt").to(encoder.device))[0]
        yield from (
            nn.functional.normalize(row[: len(ids)].cpu()) for row, ids in zip(states, some, strict=True)
        )
