"""However a story is saved, and with or without its headline, the models read the same sentences."""

from hypothesis import given, settings
from hypothesis import strategies as st

import numhg
from numhg.io.documents import read_document
from numhg.io.upload import Upload
from numhg.jobs.base import dated_article
from support.saved import FORMATS, as_word, wrapped

SENTENCES = [
    "A ferry sank off Port Ansel on Friday, killing {n} people.",
    "Twenty-three passengers swam to Gull Island, the U.S. Coast Guard said.",
    "Repairs will cost £{n}.5 million, up from £3 million in 2019.",
    "“We lost {n} boats in a 10-year span,” Mayor Ida Brume said.",
    "The council’s budget fell {n}% to $1,250,000 after a three-day strike.",
    "Crews & divers from Valdora searched {n} square miles (at 5°C) until March 4.",
]
HEADLINES = [
    "Ferry Sinking Kills {n}",
    "Repairs to cost £{n}m",
    "{n} Lost in U.S.",
    "Mayor: “{n} boats are gone”",
]


def filled(patterns):
    return st.builds(lambda pattern, n: pattern.format(n=n), st.sampled_from(patterns), st.integers(2, 99))


stories = st.lists(st.lists(filled(SENTENCES), min_size=1, max_size=3).map(" ".join), min_size=1, max_size=3)


@st.composite
def savings(draw, paragraphs, headline):
    name, save = draw(st.sampled_from(FORMATS))
    if save is as_word:
        return Upload(name, save(headline, paragraphs))
    if width := draw(st.sampled_from([0, 40, 55, 66, 72, 80])):
        ways = [("\n", ""), ("\r\n", ""), *[("\n\n", ""), ("\n", "> ")] * (save.__name__ != "as_page")]
        paragraphs = [wrapped(paragraphs, width, *draw(st.sampled_from(ways)))]
        paragraphs = (
            paragraphs[0].replace("\r", "").split("\n\n") if save.__name__ == "as_page" else paragraphs
        )
    encoding = draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))
    return Upload(name, save(headline, paragraphs).encode(encoding))


def as_read(news):
    article = dated_article(news)
    return [s.text for s in article.sentences], [(q.value, q.measure) for q in article.quantities]


@settings(deadline=None)  # the first example loads the parsers
@given(stories, filled(HEADLINES) | st.just(""), st.data())
def test_no_format_encoding_wrapping_or_headline_changes_what_is_read(paragraphs, headline, data):
    story = read_document(data.draw(savings(paragraphs, headline)))
    assert as_read(story.body) == as_read("\n".join(paragraphs))
    assert story.headline == headline


@settings(max_examples=12, deadline=None)
@given(stories, filled(HEADLINES), st.data())
def test_nor_a_verdict_and_its_spans_stay_in_the_text_as_given(paragraphs, headline, data):
    news = read_document(data.draw(savings(paragraphs, headline))).body
    saved, clean = (numhg.check(text, headline).numbers for text in (news, "\n".join(paragraphs)))
    assert [(n.verdict, n.suggestion) for n in saved] == [(n.verdict, n.suggestion) for n in clean]
    assert all(news[span.start : span.end] == span.text for number in saved for span in number.evidence)
