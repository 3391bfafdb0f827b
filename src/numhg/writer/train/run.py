"""Train the built-in writer: the adapters of its network, and then its choosers of a figure."""

import hashlib
import logging
import random
import shutil
from pathlib import Path

from safetensors.torch import load_file
from transformers import set_seed

from numhg.errors import InputError
from numhg.io.atomic import only_writer
from numhg.llm.demonstrations import Corpus
from numhg.nn.hub import base_folder
from numhg.nn.store import part, read_model, write_model, write_tensors
from numhg.training.runs import Run
from numhg.training.starting import starting_weights
from numhg.writer.opening import OpeningCutter
from numhg.writer.store import Settings
from numhg.writer.train.adapter import Network, train_adapter
from numhg.writer.train.choosers import is_choice, train_choosers
from numhg.writer.train.headlines import Headlined
from numhg.writer.train.recipe import WriterRecipe
from numhg.writer.train.targets import more_targets

log = logging.getLogger(__name__)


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

    A writer to go on from, `start`, keeps its choosers unless its encoder changes.
    An interrupted run resumes.
    """
    files = [data, *recipe.data.paths(folder, beside)]
    run = Run.planned(recipe, *files, *(start.glob("writer.safetensors") if start else ()))
    model, work = recipe.model, output / ".work"
    started = starting_weights(start, "writer", Settings, model) if start else {}
    run.found_in(output)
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
    if not (any(map(is_choice, train)) and any(map(is_choice, validation))):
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
        key = repr((recipe.seed, model, recipe.data, recipe.adapter, run.data))
        adapter = work / hashlib.sha256(key.encode()).hexdigest()[:16]
        if not adapter.exists():
            set_seed(recipe.seed)
            write_tensors(adapter, train_adapter(recipe.adapter, base, learned, unseen, started, output))
        weights = load_file(adapter)
        run.results = {
            "rows": {"train": len(train), "validation": len(validation), "dropped": dropped},
            "headlines": len(learned),
            "validation_loss": float(weights.pop("loss")),
        }
        choosers = part(started, "chooser.")
        if recipe.adapter.encoder_layers or not choosers:
            set_seed(recipe.seed)
            network = Network.adapted(base, recipe.adapter, weights)
            choosers, accuracy = train_choosers(recipe.chooser, network, train, validation, choosers, output)
            run.results["chooser_accuracy"] = accuracy
        count = len({name.partition(".")[0] for name in choosers})
        weights |= {f"chooser.{name}": weight.half() for name, weight in choosers.items()}
        before = read_model(start, "writer", Settings, ())[0].format if start else 1
        settings = Settings(format=2 if more else before, **model.model_dump(), choosers=count)
        write_model(output, "writer", settings, weights)
        run.save(output)
        shutil.rmtree(work)
