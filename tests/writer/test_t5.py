import pytest
import torch
from transformers import T5ForConditionalGeneration

from numhg.derive.figures import named
from numhg.nn.linear import plain_linear
from numhg.quantities import read_article
from numhg.writer import search
from numhg.writer.opening import OpeningCutter
from numhg.writer.t5 import END, START, TextDecoder, TextEncoder


@pytest.fixture(scope="module")
def halves(tiny_t5):
    def plain(_, weight, bias):
        return plain_linear(weight, bias)

    return TextEncoder(tiny_t5, 200, plain), TextDecoder(tiny_t5, plain)


def test_it_computes_what_transformers_does(tiny_t5, halves):
    encoder, decoder = halves
    articles, texts = [[*range(3, 190), END], [7, 9, END]], [[*range(40, 80), END], [5, END]]
    ours = decoder(texts, decoder.remember(encoder(articles))).split([41, 2])
    theirs = T5ForConditionalGeneration.from_pretrained(tiny_t5).eval()
    for article, text, logits in zip(articles, texts, ours, strict=True):
        expected = theirs(torch.tensor([article]), decoder_input_ids=torch.tensor([[START, *text[:-1]]]))
        torch.testing.assert_close(logits, expected.logits[0], atol=2e-3, rtol=1e-3)


def test_a_search_scores_its_drafts_as_one_pass_does_whatever_its_company(halves, monkeypatch):
    monkeypatch.setattr(search, "_ABRUPT", -torch.inf)  # a random model never means to end
    encoder, decoder = halves
    pieces = ["", "", *(f" {i}" for i in range(2, 24))]
    memories = decoder.remember(encoder([[4, 5, 6, END], [9, END]]))

    def searched(*which):
        def three_words(text, finished):
            return len(text.split()) == 3 if finished else len(text.split()) <= 3

        searches = [search.Search(memories[i], [7] * (1 + 2 * i), 3, three_words) for i in which]
        search.run(decoder, searches, pieces)
        return searches[-1].finished

    drafts = searched(0, 1)
    assert len(drafts) >= 2 and [d.text for d in drafts] == [d.text for d in searched(1)]
    monkeypatch.undo()
    assert not searched(1)  # each of its ends would cut a draft short
    ids = [7, 7, 7, *map(int, drafts[0].text.split()), END]
    chances = decoder([ids], memories[1:])[:, :24].log_softmax(1)[range(7), ids]
    assert drafts[0].score == pytest.approx(float(chances[3:].sum()), abs=1e-3)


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
