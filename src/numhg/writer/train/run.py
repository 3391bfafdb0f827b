"""Train the built-in writer: a chooser of figures and a decoder's adapter, both on one frozen encoder."""

import hashlib
import logging
import random
import shutil
from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor
from transformers import set_seed

from numhg.derive import same_answer
from numhg.errors import InputError
from numhg.io.atomic import only_writer
from numhg.llm.demonstrations import Corpus
from numhg.nn.hub import base_folder
from numhg.nn.store import write_tensors
from numhg.training.fitting import fit
from numhg.training.runs import Run, occupied
from numhg.training.starting import starting_weights
from numhg.writer.choice import Choice
from numhg.writer.chooser import Chooser
from numhg.writer.opening import OpeningCutter
from numhg.writer.store import Settings, save
from numhg.writer.train.adapter import train_adapter
from numhg.writer.train.encodings import EncodingCache
from numhg.writer.train.headlines import Headlined
from numhg.writer.train.recipe import ChooserTraining, WriterRecipe
from numhg.writer.train.targets import more_targets

log = logging.getLogger(__name__)

_PLACE_WEIGHT = 0.3  # of choosing the very mention that the teacher did, beside choosing its numeral


def train_writer(
    recipe: WriterRecipe,
    data: Path,
    corpus: Corpus,
    folder: Path,
    beside: Path,
    output: Path,
    start: Path | None,
) -> None:
    """`corpus` is read from `data`. The recipe's other files are in `folder`, or `beside` it.

    A writer to go on from, `start`, keeps its choosers. An interrupted run resumes.
    """
    files = [data, *recipe.data.paths(folder, beside), *(folder / source.file for source in recipe.data.real)]
    run = Run.planned(recipe, *files, *(start.glob("writer.safetensors") if start else ()))
    model, work = recipe.model, output / ".work"
    earlier_weights = starting_weights(start, "writer", Settings, model) if start else {}
    if (earlier := run.found_in(output)) and earlier.results:
        raise occupied(output, "this run, finished")
    if (corpus.form.task, corpus.form.layout) != ("headline", "cot"):
        raise InputError(f"{data}: a writer needs whole headlines, built in the paper's layout")
    base = base_folder(model.base, model.revision)
    cutter = OpeningCutter(base, model.max_tokens)
    train, validation = (
        [row for shown in rows if (row := Headlined.of(shown, cutter))]
        for rows in (corpus.train, corpus.validation)
    )
    lost = len(corpus.train) + len(corpus.validation) - len(train) - len(validation)
    dropped = dict(corpus.dropped) | {"no one figure in the opening": lost}
    log.info(
        "%s: %d rows to train on, %d to validate; dropped: %s",
        data.name,
        len(train),
        len(validation),
        dropped,
    )
    if not (any(map(_is_choice, train)) and any(map(_is_choice, validation))):
        raise InputError(f"{data}: too few headlines have a number from their article's opening")

    rng = random.Random(recipe.seed)
    learned, unseen = (
        [target for row in rows for target in row.targets(cutter, recipe.data.numberless, rng)]
        for rows in (train, validation)
    )
    if more := more_targets(recipe.data, folder, beside, cutter, recipe.seed):
        held = {target.opening.ids for target in unseen}
        learned = [t for t in learned + more if t.is_read and t.opening.ids not in held]
        log.info("with the other files, %d headlines to learn", len(learned))

    with only_writer(output / "run"):
        run.save(output)
        states = EncodingCache(work / _key(model), base)
        chosen = [] if start else [row.opening for row in train + validation]
        states.read([*chosen, *(target.opening for target in learned + unseen)], earlier_weights)
        adapter = work / _key(recipe.seed, model, recipe.data, recipe.adapter, run.data)
        if not adapter.exists():
            set_seed(recipe.seed)
            trained = train_adapter(recipe.adapter, states, learned, unseen, earlier_weights, output)
            write_tensors(adapter, trained)
        weights = earlier_weights | load_file(adapter) | states.outliers
        run.results = {
            "rows": {"train": len(train), "validation": len(validation), "dropped": dropped},
            "headlines": len(learned),
            "validation_loss": float(weights.pop("loss")),
        }
        choosers: list[Chooser] = []
        if not start:
            set_seed(recipe.seed)
            choosers, accuracy = _train_choosers(recipe.chooser, states, train, validation, output)
            run.results["chooser_accuracy"] = accuracy
        kept = {name.split(".")[1] for name in weights if name.startswith("chooser.")}
        settings = Settings(format=2 if more else 1, **model.model_dump(), choosers=len(choosers or kept))
        save(output, settings, weights, choosers)
        run.save(output)
        shutil.rmtree(work)


def _key(*settings: object) -> str:
    return hashlib.sha256(repr(settings).encode()).hexdigest()[:16]


def _is_choice(row: Headlined) -> bool:
    return bool(row.figure and any(same_answer(f.answer, row.figure.answer) for f in row.figures))


def _graded(row: Headlined, states: EncodingCache) -> tuple[Choice, Tensor]:
    """Two rows of flags: the figures with the headline's numeral, and those that are its very figure."""
    assert row.figure
    right = [same_answer(figure.answer, row.figure.answer) for figure in row.figures]
    same = [figure == row.figure for figure in row.figures]
    flags = torch.tensor([right, same if any(same) else right])
    return Choice.of(row.figures, row.article, row.opening, states[row.opening].numpy()), flags


def _train_choosers(
    recipe: ChooserTraining,
    states: EncodingCache,
    train: list[Headlined],
    validation: list[Headlined],
    output: Path,
) -> tuple[list[Chooser], float]:
    """The choosers, and the share of validation rows for which their first figure has the right numeral."""
    learned, unseen = (
        [_graded(row, states) for row in rows if _is_choice(row)] for rows in (train, validation)
    )
    choosers, votes = [], []
    for member in range(recipe.members):
        log.info("chooser %d of %d", member + 1, recipe.members)
        chooser = Chooser(learned[0][0].states.shape[2])

        def loss(batch: Sequence[tuple[Choice, Tensor]], chooser: Chooser = chooser) -> Tensor:
            chances = chooser([choice for choice, _ in batch])
            each = [
                -row[: flags.shape[1]].masked_fill(~flags, -torch.inf).logsumexp(1)
                for row, (_, flags) in zip(chances, batch, strict=True)
            ]
            return torch.stack(each).mean(0) @ torch.tensor([1, _PLACE_WEIGHT])

        groups = [{"params": list(chooser.parameters()), "lr": recipe.learning_rate}]
        fit(chooser, loss, learned, groups, recipe.epochs, recipe.batch_size, output, small=True)
        choosers.append(chooser)
        with torch.inference_mode():
            votes.append(chooser.eval()([choice for choice, _ in unseen]))
    firsts = torch.stack(votes).mean(0).argmax(1)
    return choosers, sum(bool(flags[0, i]) for (_, flags), i in zip(unseen, firsts, strict=True)) / len(
        unseen
    )
