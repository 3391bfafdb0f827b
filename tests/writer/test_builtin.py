"""The built-in writer's weights depend on code. If this fails, that code has changed under them.

Either undo the change, or train the writer again, raise its format, and put the new digest here.
"""

import hashlib
import json

import numpy as np

from numhg.nn.hub import base_folder
from numhg.quantities import read_article
from numhg.writer import WRITER
from numhg.writer.choice import Choice
from numhg.writer.opening import OpeningCutter
from numhg.writer.prefix import prefix

NEWS = (
    "(May 3, 2019 1:02 PM) A fund for the crew of a trawler, 45 feet long, has raised more than $184,000 in "
    "two weeks. It sank in 2018 on its third voyage, with 12 men aboard. Catches are down 7% in Añasco."
)


def test_the_writer_is_given_what_it_was_trained_on():
    settings, article = json.loads((WRITER.built_in / "writer.json").read_text()), read_article(NEWS)
    opening = OpeningCutter(base_folder(settings["base"], settings["revision"]), settings["max_tokens"])(
        article
    )
    figures = opening.figures(article)
    values = Choice.of(figures, article, opening, np.zeros((len(opening.ids), 1))).values
    prefixes = [prefix(figure, article, short) for figure in [None, *figures] for short in ("", " briefly")]
    given = [opening.ids, prefixes, (values * 1000).round().astype(int).tolist()]
    assert hashlib.sha256(json.dumps(given).encode()).hexdigest()[:16] == "f83ff54e7eaad735"
