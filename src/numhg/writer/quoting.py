"""A headline in the article's own words, where the clause that has a figure is short and stands alone."""

import re

from numhg.derive.figures import Figure
from numhg.derive.tree import is_arithmetic
from numhg.quantities import Article
from numhg.quantities.lexicon import flat

_LONGEST, _FEWEST_WORDS = 90, 3
_JOIN = r"; |, (?:while|but|whereas) "
_OPENS = re.compile(rf"{_JOIN}|^.{{0,40}}\) [-–—]+ |^(?:But|And|Yet|So|(?:However|Meanwhile|Still|Also),) ")
_CLOSES = re.compile(
    rf"{_JOIN}|, (?:and|with|including|according to|compared|up from|down from) "
    r"|, (?:which|who) (?=[^,]*$)|, (?=[^,]{1,50} (?:said|says|added|reports|reported)\.?$)"
)
# Such a clause leans on what came before it, or its main verb comes later.
_LEANS = re.compile(
    r"\b(?:he|she|they|we|I|you)\b|^(?:it|its|his|her|their|our|th[ae]t|this|th[eo]se|another|others?|both)\b"
    r"|[\"“”()|…]|\.\.\.",
    re.I,
)
_FRONTED = re.compile(
    r"(?:After|Although|Among|As|At|By|Despite|For|From|If|In|Of|On|Since|Though|Under|When|While|With)\b"
)


def quoted(article: Article, figure: Figure | None) -> list[str]:
    """The longest first. With no figure, they are of the article's first sentence."""
    start = (figure.source.span if figure else article.sentences[0]).start
    if (place := article.sentence_at(start)) < 0 or (figure and is_arithmetic(figure.derivation.calculation)):
        return []
    sentence = article.sentences[place]
    before, after = article.text[sentence.start : start], article.text[start : sentence.end]
    if not after.endswith("."):  # a heading, a list's item or a table's row
        return []
    before = before[max((join.end() for join in _OPENS.finditer(before)), default=0) :]
    ends = [len(after), *(() if _FRONTED.match(before) else (m.start() for m in _CLOSES.finditer(after)))]
    clauses = (flat(before + after[:end]).removesuffix(".") for end in sorted(ends, reverse=True))
    return [
        clause[0].upper() + clause[1:]
        for clause in clauses
        if len(clause) <= _LONGEST and len(clause.split()) >= _FEWEST_WORDS and not _LEANS.search(clause)
    ]
