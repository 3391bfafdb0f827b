"""A new ranker's screens: trained afresh, or kept from another ranker."""

import logging
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor
from transformers import set_seed

from numhg.nn import Array
from numhg.nn.base import eager
from numhg.nn.store import part, write_tensors
from numhg.ranker.arrays import Encoded, encode, numbered
from numhg.ranker.features import Features, Format, describe
from numhg.ranker.model import Settings, screen_scores
from numhg.ranker.screen import Screen
from numhg.ranker.train.recipe import ScreenTraining
from numhg.ranker.train.rows import TrainingRows
from numhg.ranker.train.targets import ranking_loss
from numhg.training.fitting import fit

log = logging.getLogger(__name__)

_SHARED = {0.0: 0.0, 1.0: 1.0}


@dataclass(frozen=True, slots=True)
class Screening:
    """The screens, their vocabulary, and the training rows as they read them."""

    format: Format
    labels: list[str]
    screens: list[Screen]
    encoded: list[Encoded]

    def priors(self, articles: Sequence[int]) -> Iterator[Array]:
        """Each row's scores from the screen that did not train on its article.

        The judge learns from those, so that it sees the screens err as they will on new articles.
        """
        for question, article in zip(self.encoded, articles, strict=True):
            yield screen_scores([eager(self.screens[article % len(self.screens)].one)], question)


def kept_screens(settings: Settings, weights: dict[str, Tensor], graded: TrainingRows) -> Screening:
    screens = [Screen(len(settings.labels) + 1, settings.format).eval() for _ in range(settings.screens)]
    for i, screen in enumerate(screens):
        screen.load_state_dict(part(weights, f"screen.{i}."))
    vocabulary = numbered(settings.labels)
    encoded = [encode(describe(item.question, settings.format), vocabulary) for item in graded.train]
    return Screening(settings.format, settings.labels, screens, encoded)


def trained_screens(recipe: ScreenTraining, graded: TrainingRows, work: Path, seed: int) -> Screening:
    """One for each fold. Those that are finished are kept in `work`."""
    features = [_compact(describe(item.question)) for item in graded.train]
    labels = _common_labels(features, recipe.min_label_rows)
    vocabulary, screens = numbered(labels), []
    encoded = [encode(f, vocabulary) for f in features]
    del features
    for fold in range(recipe.folds):
        log.info("screen %d of %d", fold + 1, recipe.folds)
        set_seed((seed + fold) % 2**32)
        screen, kept = Screen(len(labels) + 1, 2, recipe.label_dropout), work / f"screen-{fold}"

        def loss(batch: Sequence[int], screen: Screen = screen) -> Tensor:
            losses = ranking_loss(
                screen([encoded[i] for i in batch]), [graded.train[i].grades for i in batch]
            )
            return (losses * torch.tensor([graded.train[i].weight for i in batch])).mean()

        groups = [
            {
                "params": screen.labels.parameters(),
                "lr": recipe.label_learning_rate,
                "weight_decay": recipe.label_decay,
            },
            {
                "params": [*screen.mention.parameters(), *screen.option.parameters()],
                "lr": recipe.learning_rate,
            },
        ]
        if not kept.exists():
            learned = [i for i, article in enumerate(graded.articles) if article % recipe.folds != fold]
            fit(screen, loss, learned, groups, recipe.epochs, recipe.batch_size, work, small=True)
            write_tensors(kept, screen.state_dict())
        screen.load_state_dict(load_file(kept))
        screens.append(screen.eval())
    return Screening(2, labels, screens, encoded)


def _compact(features: Features) -> Features:
    """Equal labels and values share one object. Held apart, all the rows' would take gigabytes."""
    for described in features.mentions + features.options:
        described.labels[:] = map(sys.intern, described.labels)
        described.values[:] = (_SHARED.get(value, value) for value in described.values)
    return features


def _common_labels(features: Sequence[Features], min_rows: int) -> list[str]:
    rows = Counter(
        label
        for f in features
        for label in {*f.blank, *chain.from_iterable(d.labels for d in f.mentions + f.options)}
    )
    return sorted(label for label, count in rows.items() if label and count >= min_rows)
