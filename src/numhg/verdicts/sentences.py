"""A headline is checked whole, and a summary sentence by sentence."""

import re
from itertools import pairwise

from numhg.quantities import Span
from numhg.quantities.article import check_text, split_sentences
from numhg.quantities.blank import MAX_HEADLINE_CHARS

MAX_SUMMARY_CHARS = 5_000
_LEAST_WORDS = 6  # fewer, as in "Rates Are Up. What Now?", say too little to be tested alone


def sentences_of(text: str) -> list[Span]:
    """Stretches that make up the whole text, none longer than a headline may be."""
    check_text(text, "headline", MAX_SUMMARY_CHARS)
    starts = [0]
    for sentence in split_sentences(text)[1:]:
        before, after = text[starts[-1] : sentence.start], text[sentence.start :]
        if min(len(before.split()), len(after.split())) >= _LEAST_WORDS:
            starts.append(sentence.start)
    piece = re.compile(rf"\S.{{0,{MAX_HEADLINE_CHARS - 1}}}(?!\S)|\S{{1,{MAX_HEADLINE_CHARS}}}", re.S)
    return [
        Span(m.start(), m.start() + len(m[0].rstrip()), m[0].rstrip())
        for start, end in pairwise([*starts, len(text)])
        for m in piece.finditer(text, start, end)
    ]
