"""How well `check`'s confidence matches its accuracy, and the best constants for verdicts/judgement.py.

    python benchmarks/calibrate.py LABELLED.jsonl CHECKED.jsonl    # the calibration of a finished run
    python benchmarks/calibrate.py LABELLED.jsonl                  # fit the constants

The labelled rows have `news`, `headline` and `ok`. Right and wrong headlines get the same total weight.
"""

import math
import sys
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from numhg.io.columns import Columns
from numhg.io.tables import read_rows
from numhg.jobs.base import dated_article
from numhg.jobs.check import Checker, Proposal
from numhg.verdicts.finding import FLAGGED
from numhg.verdicts.judgement import Judgement, has_plain_fault
from numhg.verifier import VERIFIER

EDGES = (0, 0.6, 0.7, 0.8, 0.9, 0.95, 1.001)


def report(right, weights, results):
    """A headline's confidence is that of its surest finding, or if it passes, of its least sure claim."""
    rows = []
    for ok, weight, result in zip(right, weights, results, strict=True):
        if claims := result.get("numbers"):
            flagged = [n["confidence"] for n in claims if n["verdict"] in FLAGGED]
            rows.append((max(flagged or [min(n["confidence"] for n in claims)]), result["ok"] == ok, weight))
    said, hit, weight = np.array(rows).T
    bins, error = np.digitize(said, EDGES), 0
    for i in np.unique(bins):
        inside = bins == i
        mean, accuracy = (np.average(values[inside], weights=weight[inside]) for values in (said, hit))
        error += abs(mean - accuracy) * weight[inside].sum() / weight.sum()
        print(f"from {EDGES[i - 1]:.2f}: {inside.sum():5} headlines, said {mean:.1%}, right {accuracy:.1%}")
    print(f"expected calibration error: {error:.1%}")


def fit(rows, right, weights):
    checker, believe, points = Checker(), VERIFIER.load(VERIFIER.built_in).believe, []
    for row, ok, weight in zip(rows, right, weights, strict=True):
        article = dated_article(row.text("news"), row.published())
        sentence, *more = Proposal.of(article, row.text("headline")).sentences
        judgement = Judgement(sentence.span.text, article, checker.test_digits(sentence), believe)
        if judgement.claims and not more and not judgement.is_stopped:
            belief = judgement.belief()
            points.append((belief.odds, math.log(judgement.share), has_plain_fault(belief), 1, ok, weight))
    table = np.array(points, float)
    facts, signs, weight = table[:, :4], 2 * table[:, 4] - 1, table[:, 5]
    constants = minimize(lambda c: weight @ np.logaddexp(0, -signs * (facts @ c)), np.zeros(4)).x
    print("_BELIEF, _SHARE, _PLAIN, _OFFSET = {:.2f}, {:.2f}, {:.2f}, {:.2f}".format(*constants))


def main(labelled, checked=None):
    rows = list(read_rows(Path(labelled), Columns(("news", "headline", "ok"), ("date",))))
    right = [row.raw("ok") is True for row in rows]
    counts = {ok: right.count(ok) for ok in (True, False)}
    weights = [len(right) / counts[ok] for ok in right]
    if checked:
        report(right, weights, [row.values for row in read_rows(Path(checked), Columns(("ok",)))])
    else:
        fit(rows, right, weights)


if __name__ == "__main__":
    main(*sys.argv[1:])
