"""Score a ranker while its judge trains, and keep the best."""

import json
import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from transformers import TrainerCallback, TrainerState

from numhg.io.atomic import write_text
from numhg.nn.base import eager
from numhg.nn.device import device
from numhg.ranker.excerpt import Excerpter
from numhg.ranker.judge import Judge
from numhg.ranker.model import Ranker, Settings
from numhg.ranker.screen import Screen
from numhg.ranker.store import save
from numhg.ranker.train.recipe import RankerRecipe
from numhg.ranker.train.rows import TrainingRows
from numhg.ranker.train.targets import WRONG, GradedQuestion

log = logging.getLogger(__name__)

HISTORY = "training.json"
_TEMPERATURES = (1.0, 1.1, 1.2, 1.35, 1.5, 1.75, 2.0)


class KeepBest(TrainerCallback):
    """Scores the whole ranker on the validation rows now and then, and saves it when it is best."""

    def __init__(
        self,
        settings: Settings,
        screens: list[Screen],
        judge: Judge,
        excerpter: Excerpter,
        outliers: dict[str, Tensor],
        graded: TrainingRows,
        recipe: RankerRecipe,
        output: Path,
    ) -> None:
        self.ranker = Ranker(settings, [eager(s.one) for s in screens], eager(judge.one, device()), excerpter)
        self.screens, self.judge, self.outliers, self.graded = screens, judge, outliers, graded
        self.recipe, self.output = recipe, output
        adapters = (p for p in judge.encoder.parameters() if p.requires_grad)
        self.adapters = [(p, p.detach().clone()) for p in adapters]  # each with its starting value
        self.history: list[dict[str, float]] = []
        if (output / HISTORY).exists():
            self.history = json.loads((output / HISTORY).read_bytes())["validation"]

    @property
    def best(self) -> dict[str, float]:
        return min(self.history, key=lambda figures: figures["loss"])

    def on_step_end(self, args: Any, state: TrainerState, control: Any, **kwargs: Any) -> None:
        count = self.recipe.judge.evaluations
        if state.global_step * count // state.max_steps == (state.global_step - 1) * count // state.max_steps:
            return
        # Adapters part of the way back to where they started forget less of what they knew.
        trained = [p.detach().clone() for p, _ in self.adapters]
        for p, start in self.adapters:
            p.data.lerp_(start.to(p.device), self.recipe.judge.start_share)
        self._score(state)
        for (p, _), value in zip(self.adapters, trained, strict=True):
            p.data.copy_(value)

    def _score(self, state: TrainerState) -> None:
        self.judge.eval()
        sets = self.graded.validation | {"hard": self.graded.hard_validation}
        chances = {name: [self.ranker.rank(item.question) for item in rows] for name, rows in sets.items()}
        self.judge.train()
        chosen_on = [
            pair
            for name, rows in self.graded.validation.items()
            for pair in zip(rows, chances[name], strict=True)
        ]
        loss, temperature = min((_loss(chosen_on, t), t) for t in _TEMPERATURES)
        figures = {"step": state.global_step, "loss": loss} | {
            f"{name}_accuracy".lstrip("_"): sum(map(_is_right, rows, chances[name])) / len(rows)
            for name, rows in sets.items()
            if rows
        }
        log.info("validation: %s", ", ".join(f"{name} {value:.4g}" for name, value in figures.items()))
        if all(loss <= earlier["loss"] for earlier in self.history):
            settings = self.ranker.settings.model_copy(update={"temperature": temperature})
            save(self.output, settings, self.screens, self.judge, self.outliers)
        self.history = [earlier for earlier in self.history if earlier["step"] != state.global_step] + [
            figures
        ]
        record = {"recipe": self.recipe.model_dump(), "validation": self.history}
        write_text(self.output / HISTORY, json.dumps(record, indent=1) + "\n")


def _is_right(item: GradedQuestion, chances: list[float]) -> bool:
    totals = item.question.by_answer(chances)
    return max(totals, key=totals.__getitem__) == item.question.options[int(item.grades.argmax())].key


def _loss(ranked: Sequence[tuple[GradedQuestion, list[float]]], temperature: float) -> float:
    """The mean negative log-probability of the right answer."""
    losses = []
    for item, row in ranked:
        softened = torch.tensor(row) ** (1 / temperature)
        losses.append(-(softened[item.grades > WRONG].sum() / softened.sum() + 1e-3).log())
    return float(torch.stack(losses).mean())
