"""A ranker's weights depend on code. If a digest differs, that code has changed under them.

Either undo the change, or train the built-in ranker again, raise its format, and add the new digest here.
"""

import hashlib
import json

import pytest

from numhg.nn.hub import base_folder
from numhg.quantities import read_article, read_blank
from numhg.ranker import RANKER
from numhg.ranker.excerpt import Excerpter
from numhg.ranker.features import describe
from numhg.ranker.question import Question

NEWS = (
    "(May 3, 2019 1:02 PM) A blast killed 11 workers and two guards and injured 23 at a mill built in 1964. "
    "Its profit fell to $90 million from $120 million a year earlier, and output by 50 tons to 200 tons. "
    "Some 12 of its 60 kilns, a fifth, were idle for 2 hours 15 minutes on April 30. Its team won 24-18."
)
HEADLINES = [
    "Blast Kills ____, Injures 23",
    "Mill's Profit Falls ____%",
    "Profit Down by $____M a Year",
    "Team Wins 24-____",
    "Kilns Idle for ____ Minutes",
    "1 in ____ Kilns Idle",
]
QUESTIONS = [Question.of(read_article(NEWS), read_blank(headline)) for headline in HEADLINES]


def digest(given):
    return hashlib.sha256(json.dumps(given).encode()).hexdigest()[:16]


@pytest.mark.parametrize(("version", "expected"), [(1, "6fc2c0ba54719b76"), (2, "64a00a2024947ad6")])
def test_the_screen_is_given_what_it_was_trained_on(version, expected):
    given = [
        [f.blank, f.links, [([round(v * 1000) for v in d.values], d.labels) for d in f.mentions + f.options]]
        for f in (describe(question, version) for question in QUESTIONS)
    ]
    assert digest(given) == expected


def test_the_judge_is_given_what_it_was_trained_on():
    settings = json.loads((RANKER.built_in / "ranker.json").read_text())
    base = base_folder(settings["base"], settings["revision"])
    excerpter = Excerpter(base, 96, settings["max_options"])
    excerpts = [excerpter(q, [i % 7 for i in range(len(q.options))]) for q in QUESTIONS]
    given = [[e.tokens.ids, e.tokens.focus, e.blank, e.options, e.operands, e.answers] for e in excerpts]
    assert digest(given) == "b1cf3b603a25cb49"


def test_a_ranker_of_the_first_format_sees_a_change_as_the_operators_that_it_knows():
    question = QUESTIONS[1]
    options = zip(question.options, describe(question, 1).options, strict=True)
    methods = {str(o.derivation.calculation): d.labels[0] for o, d in options if o.derivation}
    assert methods["Change(120 million, 90 million)"] == "=Subtract Divide Multiply 100"
