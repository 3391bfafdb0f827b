"""What an untuned flan-t5-large catches, asked yes or no, at a given rate of false alarms.

    python benchmarks/check_rival.py LABELLED.jsonl 4.5 [SCORES.json]

The rows have `news`, `headline`, `ok` and perhaps `kind`. It reads the sentences that our verifier would
choose by the headline's words and numbers, and a summary sentence by sentence. Its threshold is set on the
file itself, which favours it. SCORES.json keeps its scores, for trying another rate.
"""

import json
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from numhg.io.columns import Columns
from numhg.io.tables import read_rows
from numhg.iteration import chunks
from numhg.jobs.base import dated_article
from numhg.nn.device import has_fast_bf16
from numhg.verdicts.sentences import sentences_of
from numhg.verifier.inputs import Statement

NAME = "google/flan-t5-large"
QUESTION = '{}\n\nGoing only by the text above, is this headline true? "{}"\nAnswer yes or no.'


@torch.inference_mode()
def scores_of(rows):
    tokenizer = AutoTokenizer.from_pretrained(NAME)
    model = AutoModelForSeq2SeqLM.from_pretrained(
        NAME, dtype=torch.bfloat16 if has_fast_bf16() else torch.float32
    )
    yes, no = (tokenizer(word).input_ids[0] for word in ("yes", "no"))
    asked = [
        (QUESTION.format(Statement.of(dated_article(row.text("news")), span.text, []).premise, span.text), i)
        for i, row in enumerate(rows)
        for span in sentences_of(row.text("headline"))
    ]
    scores = [np.inf] * len(rows)
    for some in chunks(sorted(asked, key=lambda pair: len(pair[0])), 12):
        batch = tokenizer([text for text, _ in some], padding=True, return_tensors="pt")
        logits = (
            model(**batch, decoder_input_ids=torch.zeros(len(some), 1, dtype=torch.long)).logits[:, 0].float()
        )
        for (_, i), score in zip(some, (logits[:, yes] - logits[:, no]).tolist(), strict=True):
            scores[i] = min(scores[i], score)
    return scores


def main(labelled, false_alarms, kept=None):
    rows = list(read_rows(Path(labelled), Columns(("news", "headline", "ok"), ("kind",))))
    scores = json.loads(Path(kept).read_text()) if kept and Path(kept).exists() else scores_of(rows)
    if kept:
        Path(kept).write_text(json.dumps(scores))
    right = [score for score, row in zip(scores, rows, strict=True) if row.raw("ok")]
    threshold, caught = np.percentile(right, float(false_alarms)), defaultdict(list)
    for score, row in zip(scores, rows, strict=True):
        for kind in () if row.raw("ok") else {"all", row.text("kind") or "all"}:
            caught[kind].append(score < threshold)
    for kind, hits in sorted(caught.items()):
        print(f"{kind}: caught {np.mean(hits):.1%} of {len(hits)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
