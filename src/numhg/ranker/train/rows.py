"""The ranker's training and validation rows, from a folder of NumHG files and whole headlines."""

import random
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from numhg.dataset.example import Example, read_examples, task_columns
from numhg.errors import InputError
from numhg.quantities.claims import read_claims
from numhg.ranker.train import restyle
from numhg.ranker.train.recipe import RankerData
from numhg.ranker.train.reports import report
from numhg.ranker.train.targets import GradedQuestion
from numhg.verdicts.names import is_idiom

_REWRITTEN_WEIGHT = 0.5
_NAMES_KEPT = 0.25  # of the numbers such as COVID-19's, which are many and easy


@dataclass(frozen=True, slots=True)
class TrainingRows:
    """`articles` numbers each training row's article; its rewritten rows share the number.

    `validation` has the sets that choose the weights, by name. `hard_validation` is only scored.
    """

    train: list[GradedQuestion]
    articles: list[int]
    validation: dict[str, list[GradedQuestion]]
    hard_validation: list[GradedQuestion]


def data_files(data: RankerData, folder: Path) -> list[Path]:
    firsts = [
        path for names in (data.train, data.hard, data.validation) for path in _present(folder, names)[:1]
    ]
    return firsts + _present(folder, data.headlines + data.other_validation)


def prepare_rows(data: RankerData, folder: Path, seed: int) -> TrainingRows:
    """No article is on both sides. With no validation file, training rows are held back."""
    rng = random.Random(seed)
    train, hard, validation = (
        [example for path in _present(folder, names)[:1] for example in read_examples(path)]
        for names in (data.train, data.hard, data.validation)
    )
    if not train:
        raise InputError(f"{folder}: no training rows in {' or '.join(data.train)}")
    validation = validation or rng.sample(train, max(1, min(data.validation_rows, len(train) // 10)))
    others = {path.stem: list(_blanks(path, rng)) for path in _present(folder, data.other_validation)}
    common = {example.news for example in train}
    hard = [example for example in hard if example.news not in common]
    held_back = rng.sample(hard, int(len(hard) * data.hard_held_back))
    unseen = {example.news for rows in (validation, held_back, *others.values()) for example in rows}
    labelled = [(e, 1.0) for e in train] + [(e, data.hard_weight) for e in hard]
    labelled = [(e, weight) for e, weight in labelled if e.news not in unseen]
    headlined = [
        e for path in _present(folder, data.headlines) for e in _blanks(path, rng) if e.news not in unseen
    ]
    pool = [example for example, _ in labelled]

    graded, articles = list[GradedQuestion](), list[int]()

    def add(example: Example, *made: GradedQuestion) -> None:
        graded.extend(made)
        articles.extend([zlib.crc32(example.news[:200].encode())] * len(made))

    for example, weight in labelled:
        plain = _in_prose(example)
        rewritten = [*_reworked(plain, data, rng), *_restyled(plain, pool, data, rng)]
        add(example, GradedQuestion.of(example, weight))
        add(example, *(GradedQuestion.of(e, weight * _REWRITTEN_WEIGHT) for e in rewritten if e))
    for example in headlined:
        if (item := GradedQuestion.of(example, data.headlines_weight)).is_borne_out:
            add(example, item)
            add(
                example,
                *(
                    GradedQuestion.of(e, item.weight * _REWRITTEN_WEIGHT)
                    for e in _reworked(_in_prose(example), data, rng)
                    if e
                ),
            )
    for _ in range(round(len(labelled) * data.reports)):
        example = report(rng)
        example = restyle.in_other_style(example, rng) if rng.random() < 0.5 else example
        if (item := GradedQuestion.of(example, _REWRITTEN_WEIGHT)).is_borne_out:
            add(example, item)
    sets = {"": [*map(GradedQuestion.of, validation)]} | {
        name: [item for item in map(GradedQuestion.of, rows) if item.is_borne_out]
        for name, rows in others.items()
    }
    return TrainingRows(
        graded,
        articles,
        {name: rows for name, rows in sets.items() if rows},
        [*map(GradedQuestion.of, held_back)],
    )


def _in_prose(example: Example) -> Example:
    """With the text that its article's spans point into."""
    return replace(example, news=example.article().text)


def _reworked(example: Example, data: RankerData, rng: random.Random) -> Iterator[Example | None]:
    if rng.random() < data.arithmetic:
        yield restyle.with_arithmetic(example, rng)
    if rng.random() < data.decoy:
        yield restyle.with_decoy(example, rng)


def _restyled(
    example: Example, pool: list[Example], data: RankerData, rng: random.Random
) -> Iterator[Example | None]:
    if rng.random() < data.other_style:
        yield restyle.in_other_style(example, rng)
    if rng.random() < data.second_number:
        yield restyle.with_second_number(example, rng)
    if rng.random() < data.buried:
        yield restyle.buried(example, rng.choices(pool, k=8))
    if rng.random() < data.no_answer:
        yield restyle.without_answer(example, rng.choice(pool), rng)


def _blanks(path: Path, rng: random.Random) -> Iterator[Example]:
    """A file's labelled blanks; or, of whole headlines, each number in turn as the blank."""
    for example in read_examples(path, task_columns(path)):
        if example.task == "fill":
            yield example
            continue
        with suppress(InputError):  # a headline or an article past the limits teaches nothing
            for claim in read_claims(example.answer):
                if not is_idiom(claim) and (claim.quantity.kind != "name" or rng.random() < _NAMES_KEPT):
                    blank = replace(
                        example, masked_headline=claim.blank.masked, answer=claim.answer, task="fill"
                    )
                    blank.read()
                    yield blank


def _present(folder: Path, names: list[str]) -> list[Path]:
    return [folder / name for name in names if (folder / name).is_file()]
