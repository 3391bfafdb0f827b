"""Train the built-in writer: a chooser of figures and a decoder's adapter, both on one frozen encoder."""

import hashlib
import logging
import random
import shutil
from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors.torch import load_file, save
from torch import Tensor
from transformers import set_seed

from numhg.data.atomic import only_writer, replacing, write_text
from numhg.derive import same_answer
from numhg.errors import InputError
from numhg.models.chooser import Choice, Chooser
from numhg.models.headliner import Settings
from numhg.models.lead import LeadCutter
from numhg.models.store import WRITER, base_folder
from numhg.training.adapter import train_adapter
from numhg.training.corpus import read_corpus
from numhg.training.fitting import fit
from numhg.training.headlines import Headlined
from numhg.training.recipe import ChooserTraining, ModelData, WriterRecipe
from numhg.training.runs import Run, occupied
from numhg.training.states import States

log = logging.getLogger(__name__)

_PLACE_WEIGHT = 0.3  # of choosing the very mention that the teacher did, beside choosing its numeral


def train_writer(recipe: WriterRecipe, data: Path, output: Path) -> None:
    """An interrupted run keeps what the encoder has read, and the adapter once that is finished."""
    run, model, work = Run.planned(recipe, data), recipe.model, output / ".work"
    if (earlier := run.found_in(output)) and earlier.results:
        raise occupied(output, "this run, finished")
    wanted = ModelData(task="headline", **recipe.data.model_dump(include={"rows", "validation_rows"}))
    corpus = read_corpus(data, wanted, recipe.seed)
    if (corpus.form.task, corpus.form.layout) != ("headline", "cot"):
        raise InputError(f"{data}: a writer needs whole headlines, built in the paper's layout")
    base = base_folder(model.base, model.revision)
    cutter = LeadCutter(base, model.max_tokens)
    train, validation = (
        [row for shown in rows if (row := Headlined.of(shown, cutter))]
        for rows in (corpus.train, corpus.validation)
    )
    lost = len(corpus.train) + len(corpus.validation) - len(train) - len(validation)
    dropped = dict(corpus.dropped) | {"no one figure in the lead": lost}
    log.info(
        "%s: %d rows to train on, %d to validate; dropped: %s",
        data.name,
        len(train),
        len(validation),
        dropped,
    )
    if not (any(map(_is_choice, train)) and any(map(_is_choice, validation))):
        raise InputError(f"{data}: too few headlines have a number from their article's lead")

    with only_writer(output / "run"):
        run.save(output)
        states = States(work / _key(model), base, model.max_tokens)
        states.read([row.lead for row in train + validation])
        adapter = work / _key(recipe.seed, model, recipe.data, recipe.adapter, run.data)
        if not adapter.exists():
            set_seed(recipe.seed)
            rng = random.Random(recipe.seed)
            learned, unseen = (
                [(row.lead, ids) for row in rows for ids in row.targets(cutter, recipe.data.numberless, rng)]
                for rows in (train, validation)
            )
            _save(adapter, train_adapter(recipe.adapter, states, learned, unseen, output))
        weights = load_file(adapter) | states.outliers
        set_seed(recipe.seed)
        choosers, accuracy = _train_choosers(recipe.chooser, states, train, validation, output)
        run.results = {
            "rows": {"train": len(train), "validation": len(validation), "dropped": dropped},
            "validation_loss": float(weights.pop("loss")),
            "chooser_accuracy": accuracy,
        }
        _save(output / WRITER.weights, weights | choosers)
        settings = Settings(**model.model_dump(), choosers=recipe.chooser.members)
        write_text(output / WRITER.settings, settings.model_dump_json(indent=1) + "\n")
        run.save(output)
        shutil.rmtree(work)


def _key(*settings: object) -> str:
    return hashlib.sha256(repr(settings).encode()).hexdigest()[:16]


def _save(path: Path, weights: dict[str, Tensor]) -> None:
    with replacing(path) as draft:
        draft.write_bytes(save(weights))


def _is_choice(row: Headlined) -> bool:
    return bool(row.figure and any(same_answer(f.answer, row.figure.answer) for f in row.figures))


def _graded(row: Headlined, states: States) -> tuple[Choice, Tensor]:
    """Two rows of flags: the figures with the headline's numeral, and those that are its very figure."""
    assert row.figure
    right = [same_answer(figure.answer, row.figure.answer) for figure in row.figures]
    same = [figure == row.figure for figure in row.figures]
    flags = torch.tensor([right, same if any(same) else right])
    return Choice.of(row.figures, row.article, row.lead, states[row.lead]), flags


def _train_choosers(
    recipe: ChooserTraining, states: States, train: list[Headlined], validation: list[Headlined], output: Path
) -> tuple[dict[str, Tensor], float]:
    """Their weights, and the share of validation rows for which their first figure has the right numeral."""
    learned, unseen = (
        [_graded(row, states) for row in rows if _is_choice(row)] for rows in (train, validation)
    )
    weights, votes = dict[str, Tensor](), []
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
        weights |= {name: t.half() for name, t in chooser.state_dict(prefix=f"chooser.{member}.").items()}
        with torch.inference_mode():
            votes.append(chooser.eval()([choice for choice, _ in unseen]))
    firsts = torch.stack(votes).mean(0).argmax(1)
    return weights, sum(bool(flags[0, i]) for (_, flags), i in zip(unseen, firsts, strict=True)) / len(unseen)
