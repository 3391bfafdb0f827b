"""The ranker's training and validation rows, from a folder of NumHG files."""

import random
import zlib
from dataclasses import dataclass
from pathlib import Path

from numhg.dataset.example import Example, read_examples
from numhg.errors import InputError
from numhg.ranker.train import restyle
from numhg.ranker.train.recipe import RankerData
from numhg.ranker.train.targets import GradedQuestion

_REWRITTEN_WEIGHT = 0.5


@dataclass(frozen=True, slots=True)
class TrainingRows:
    """`articles` numbers each training row's article; its rewritten rows share the number."""

    train: list[GradedQuestion]
    articles: list[int]
    validation: list[GradedQuestion]
    hard_validation: list[GradedQuestion]


def prepare_rows(data: RankerData, folder: Path, seed: int) -> TrainingRows:
    """No article is on both sides. With no validation file, training rows are held back."""
    rng = random.Random(seed)
    train, hard, validation = (_read(folder, names) for names in (data.train, data.hard, data.validation))
    if not train:
        raise InputError(f"{folder}: no training rows in {' or '.join(data.train)}")
    validation = validation or rng.sample(train, max(1, min(data.validation_rows, len(train) // 10)))
    common = {example.news for example in train}
    hard = [example for example in hard if example.news not in common]
    held_back = rng.sample(hard, int(len(hard) * data.hard_held_back))
    unseen = {example.news for example in validation + held_back}
    weighted = [(e, 1.0) for e in train] + [(e, data.hard_weight) for e in hard]
    kept = [(e, weight) for e, weight in weighted if e.news not in unseen]

    graded, articles = [], []
    for example, weight in kept:
        rewritten = [
            restyle.in_other_style(example, rng) if rng.random() < data.other_style else None,
            restyle.with_second_number(example, rng) if rng.random() < data.second_number else None,
            restyle.with_arithmetic(example, rng) if rng.random() < data.arithmetic else None,
            restyle.buried(example, [e for e, _ in rng.choices(kept, k=8)])
            if rng.random() < data.buried
            else None,
            restyle.without_answer(example, rng.choice(kept)[0], rng)
            if rng.random() < data.no_answer
            else None,
        ]
        made = [
            GradedQuestion.of(example, weight),
            *(GradedQuestion.of(e, weight * _REWRITTEN_WEIGHT) for e in rewritten if e),
        ]
        graded += made
        articles += [zlib.crc32(example.news.encode())] * len(made)
    return TrainingRows(
        graded, articles, [*map(GradedQuestion.of, validation)], [*map(GradedQuestion.of, held_back)]
    )


def _read(folder: Path, names: list[str]) -> list[Example]:
    return next((list(read_examples(folder / name)) for name in names if (folder / name).is_file()), [])
