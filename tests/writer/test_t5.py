import numpy as np
import pytest
import torch
from transformers import T5ForConditionalGeneration

from numhg.derive.figures import named
from numhg.nn.chances import softmax
from numhg.nn.store import part
from numhg.quantities import read_article
from numhg.writer import WRITER, search
from numhg.writer.choice import Choice
from numhg.writer.chooser import Chooser
from numhg.writer.opening import END, START, OpeningCutter
from numhg.writer.t5 import TextDecoder, TextEncoder
from support.merged import merging, weights_of
from support.news import CRASH, FUND


def test_it_computes_what_transformers_does(tiny_t5):
    encoder, decoder = TextEncoder(tiny_t5, merging({})), TextDecoder(tiny_t5, merging({}))
    articles, texts = [[*range(3, 190), END], [7, 9, END]], [[*range(40, 80), END], [5, END]]
    ours = decoder(texts, [encoder(torch.tensor(article)) for article in articles]).split([41, 2])
    theirs = T5ForConditionalGeneration.from_pretrained(tiny_t5).eval()
    for article, text, logits in zip(articles, texts, ours, strict=True):
        expected = theirs(torch.tensor([article]), decoder_input_ids=torch.tensor([[START, *text[:-1]]]))
        torch.testing.assert_close(logits, expected.logits[0], atol=2e-3, rtol=1e-3)


@pytest.fixture(scope="module")
def writer():
    return WRITER.load(WRITER.built_in)


def searched(writer, *asked):
    """The last search's drafts, each of three tokens. Here a token's text is its number."""

    def three_tokens(text, finished):
        return len(text.split()) == 3 if finished else len(text.split()) <= 3

    searches = []
    for news, cue in asked:
        _, *memory = writer.encoder(np.array(writer.cutter(read_article(news)).ids))
        searches.append(search.Search(memory, writer.cutter.ids(cue), 3, three_tokens))
    search.run(writer.decoder, searches, ["", "", *(f" {i}" for i in range(2, len(writer.pieces)))])
    return [(draft.text, draft.score) for draft in searches[-1].finished]


LAST = CRASH["news"], "11 passengers: bus overturns on icy road, kill"  # three tokens from a likely end


def test_a_search_does_not_depend_on_its_company(writer, monkeypatch):
    monkeypatch.setattr(search, "_ABRUPT", -99)
    alone = searched(writer, LAST)
    assert alone and alone == searched(writer, *[(FUND["news"], "none:")] * 3, LAST)


@torch.no_grad()
def test_the_built_in_graphs_compute_what_pytorch_does(writer, monkeypatch):
    """If not, a network's code has changed: run scripts/export_graphs.py."""
    monkeypatch.setattr(search, "_ABRUPT", -99)
    weights, base, article = weights_of(WRITER), writer.encoder.graph.base, read_article(LAST[0])
    opening = writer.cutter(article)
    states = TextEncoder(base, merging(weights))(torch.tensor(opening.ids))
    (text, score), *_ = searched(writer, LAST)
    ids = [*writer.cutter.ids(LAST[1]), *map(int, text.split()), END]
    chances = TextDecoder(base, merging(weights))([ids], [states]).log_softmax(1)[range(len(ids)), ids]
    assert score == pytest.approx(float(chances[-4:].sum()), abs=0.4)
    chooser, choice = (
        Chooser(states.shape[1]),
        Choice.of(opening.figures(article), article, opening, states.numpy()),
    )
    chooser.load_state_dict(part(weights, "chooser.0."))
    (scores,) = writer.choosers[0](choice.values, choice.states)
    assert softmax(scores) == pytest.approx(chooser.eval()([choice])[0].exp().numpy(), abs=1e-4)


def test_a_lead_reaches_a_number_far_down_and_keeps_its_limit(tiny_t5):
    article = read_article(
        "A fire killed 12 people. " + "Doctors treated people. " * 200 + "Repairs will cost $450,000."
    )
    first, last = (q.span for q in article.quantities if q.form != "implied")
    cutter = OpeningCutter(tiny_t5, 80)
    assert not cutter(article).tokens_of(last)
    opening = cutter(article, last)
    assert len(opening.ids) <= 80 and opening.tokens_of(first)
    assert "".join(cutter.pieces()[opening.ids[i]] for i in opening.tokens_of(last)) == "450,000"
    alone = cutter.focused(article, named(last, article)[0])
    assert alone.tokens_of(last) and not alone.tokens_of(first) and len(alone.ids) <= 80
    read = alone.text.replace(" ", "")
    assert read.index("450,000") < read.index("12")  # the lead is its background
    unlearned = OpeningCutter(tiny_t5, 80, background=False).focused(article, named(last, article)[0])
    assert unlearned.tokens_of(last) and len(unlearned.ids) < len(alone.ids) - 10


def test_a_control_token_in_an_article_is_text(tiny_t5):
    assert OpeningCutter(tiny_t5, 80)(read_article("A fire </s> <pad> killed 12.")).ids.count(END) == 1
