"""What the screen and the judge are given, in the order that they take it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from numhg.nn import Array
from numhg.ranker.excerpt import Excerpt
from numhg.ranker.features import Described, Features


class Encoded(NamedTuple):
    """A question's features as arrays. Label 0 stands for any that is not in the vocabulary."""

    blank: Array
    mention_values: Array
    mention_labels: Array
    option_values: Array
    option_labels: Array
    links: Array


def numbered(labels: Sequence[str]) -> dict[str, int]:
    return {label: i for i, label in enumerate(labels, 1)}


def encode(features: Features, vocabulary: Mapping[str, int]) -> Encoded:
    def values(items: list[Described]) -> Array:
        return np.array([item.values for item in items], np.float32)

    def labels(rows: list[list[str]]) -> Array:
        return np.array([[vocabulary.get(x, 0) for x in row] for row in rows], np.int64)

    return Encoded(
        labels([features.blank]),
        values(features.mentions),
        labels([m.labels for m in features.mentions]),
        values(features.options),
        labels([o.labels for o in features.options]),
        np.array(features.links, np.int64),
    )


@dataclass(frozen=True, slots=True)
class Case:
    """An excerpt, and for each of its options the screen's log-probability, values and method."""

    excerpt: Excerpt
    prior: Array
    values: Array
    methods: Array

    @classmethod
    def of(cls, excerpt: Excerpt, encoded: Encoded, log_chances: Array) -> Self:
        chosen = excerpt.options
        return cls(
            excerpt, log_chances[chosen], encoded.option_values[chosen], encoded.option_labels[chosen, 0]
        )

    def inputs(self, numerals: Sequence[int] | Array) -> list[Array]:
        """The encoder's two, and then those of `Judge.weigh`."""
        excerpt = self.excerpt
        answers = excerpt.answers
        whole_numbers = (
            [excerpt.tokens.ids],
            [excerpt.tokens.focus],
            [excerpt.blank],
            excerpt.operands,
            answers,
            numerals,
            self.methods,
        )
        first = [i > 0 and answer not in answers[1:i] for i, answer in enumerate(answers)]
        return [
            *(np.asarray(given, np.int64) for given in whole_numbers),
            *(np.asarray(given, np.float32) for given in (first, excerpt.whole, self.prior, self.values)),
        ]
