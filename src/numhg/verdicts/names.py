"""Numbers that name something (G7, COVID-19, Boeing 737), and words that only look like numbers."""

import re

from numhg.quantities import Article, Span
from numhg.quantities.claims import Claim
from numhg.quantities.dates import month_number
from numhg.quantities.lexicon import ORDINALS
from numhg.quantities.spoken import ROMAN, roman_value
from numhg.verdicts.finding import Edit, Finding

# Words after which a number is a name even if the article does not have it. The common ones need a capital.
_BRANDS = "airbus apollo boeing dax ftse iphone ios ipad nasdaq nikkei playstation s&p xbox".split()
_COMMON = """Area Article Channel Chapter Flight Formula Fortune Galaxy Highway Interstate Prop Proposition
Route Section Studio Windows UPDATE WRAPUP""".split()
# Other ways in which an article gives the number of a Q3 or an M6.4.
_SPELLED_OUT = {
    "Q": r"(first|second|third|fourth)[ -]quarter",
    "M": r"(?:magnitude[ -](?:of )?|(?=[0-9.]+[ -]magnitude))([0-9]\.[0-9])",
}
_FISCAL = (
    r"(?:FY ?['’]?|fiscal (?:year )?)(?:\d{2,4}[-–/])?(\d\d){1,2}|(?:19|20)\d\d[-–/](\d\d){1,2}(?![-–/]\d)"
)
_KNOWN = re.compile(r"(?:[234]-?D|[3456]G|7-Eleven|49ers|76ers|401\(?k\)?)s?(?!\w)", re.I)
_WORD_BEFORE = re.compile(r"(?<![\w&])([A-Za-z][A-Za-z&]*(?:-[A-Za-z]+)*)(\.? |-|)$")
_GLUED_AFTER = re.compile(r"[A-Za-z]\w*")
_TOLL = r"dead|dies|died|killed|injured|hurt|wounded|missing|shot|arrested|charged|rescued|survive[sd]"
_COUNTS_ONE = re.compile(
    rf"\b(?:kills?|injures?|wounds?|arrests?|least|only) ____|____ (?:\w+ )?(?:{_TOLL})\b", re.I
)


def as_name(claim: Claim, headline: str, article: Article) -> Finding | None:
    """The finding if the number is part of a name: flagged only where the article names a different one."""
    q, blank = claim.quantity, claim.blank
    plain = q.kind == "count" and not (q.unit or q.bound) and q.scale == 1
    word = _WORD_BEFORE.search(headline, 0, q.span.start)
    if fiscal := _fiscal_year(claim, headline, article):
        return fiscal
    if q.spelled and q.kind != "name":
        return _spelled_name(claim, headline, article) if plain else None
    if known := _KNOWN.match(headline, q.span.start):
        return _named(known[0], _find(re.escape(known[0]), article))
    if q.kind == "name" and not q.spelled and not (word and word[2] in ("", "-")):  # such as 9/11
        return _among(claim, "", _find(rf"({re.sub('[0-9]+', '[0-9]+', re.escape(q.span.text))})", article))
    if plain and q.form == "cardinal" and (glued := _GLUED_AFTER.match(blank.after)) and glued[0] != "s":
        same = _find(re.escape(q.span.text + glued[0]), article)
        return _named(q.span.text + glued[0], same) if same and glued[0][-1].islower() else None
    if not word or not (q.kind == "name" or (plain and q.form == "cardinal")) or month_number(word[1]):
        return None
    others = _find(rf"{re.escape(word[1])}\.?[ -]?([0-9]+(?:\.[0-9]+)?|(?<= )(?-i:{ROMAN}))", article)
    if q.kind == "name" and word[1] in _SPELLED_OUT:
        others += _find(_SPELLED_OUT[word[1]], article)
    if q.kind == "name" or word[1].lower() in _BRANDS or word[1] in _COMMON:
        return _among(claim, word[0], others)
    if re.match(r"[-–]\d", blank.after):  # "Leeds Beat Hull 24-18"
        return None
    same = [m for m in others if _digits(m) == claim.answer and _is_proper(m, article)]
    return _named(word[0] + q.span.text, same) if same else None


def _fiscal_year(claim: Claim, headline: str, article: Article) -> Finding | None:
    """2024-25 is FY25, and fiscal 2025."""
    span = claim.quantity.span
    own = next((m for m in re.finditer(rf"\b(?:{_FISCAL})\b", headline, re.I) if m.end() == span.end), None)
    if not own or (claim.quantity.kind != "name" and own[1] is None):
        return None
    others = _find(_FISCAL, article)
    same = [m for m in others if m[0][-2:] == own[0][-2:]]
    if same or not others or _find(rf"(?:19|20){own[0][-2:]}", article):
        return _named(own[0], same)
    other = others[0]
    return Finding("contradicted", f'the article names "{other[0]}"', None, (Span.matched(other),))


def is_idiom(claim: Claim) -> bool:
    """Whether it is a word that mostly counts nothing, as in "First Lady", "One Way" and "Half-Brother"."""
    q = claim.quantity
    if q.span.text.lower() == "one":
        return q.kind == "count" and not q.unit and not _COUNTS_ONE.search(claim.blank.masked)
    if q.span.text.lower() == "half":
        share = (
            r"____% (?:of|its|their|his|her|the|all|what|as) |\b(?:by|than|nearly|almost|about) ____%(?!-)"
        )
        return not re.search(share, claim.blank.masked, re.I)
    if q.span.text.lower() in ("a decade", "a century"):
        return not claim.blank.before.lower().endswith("for ")
    return q.span.text.lower() in ("first", "second", "zero")


def _find(pattern: str, article: Article) -> list[re.Match[str]]:
    bounded = re.compile(rf"(?<![\w/])(?:{pattern})(?![.,/]?[0-9])", re.I)
    return list(bounded.finditer(article.text, article.body_start))


def _is_proper(found: re.Match[str], article: Article) -> bool:
    """Whether the article writes it with a capital where a common word would have none."""
    opens = found.start() - article.sentences[article.sentence_at(found.start())].start < 2
    return not found[0].islower() and not opens


def _named(name: str, found: list[re.Match[str]]) -> Finding:
    evidence = tuple(Span.matched(m) for m in found[:1])
    return Finding("name", f'"{name}" is a name', None, evidence)


def _among(claim: Claim, stem: str, others: list[re.Match[str]]) -> Finding:
    span = claim.quantity.span
    if (same := [m for m in others if _digits(m) in (span.text, claim.answer)]) or not others:
        return _named(stem + span.text, same)
    other = others[0]
    evidence, edit = (
        Span.matched(other),
        Edit(span.start, span.end, other[1] if claim.quantity.spelled else _digits(other)),
    )
    return Finding("contradicted", f'the article names "{other[0]}"', None, (evidence,), (edit,))


def _digits(found: re.Match[str]) -> str:
    if re.fullmatch(ROMAN, found[1]):
        return str(roman_value(found[1]))
    return str(ORDINALS.get(found[1].lower(), found[1]))


def _spelled_name(claim: Claim, headline: str, article: Article) -> Finding | None:
    """Such as "Four Tops": the article has it with its neighbour, both with capitals."""
    span = claim.quantity.span
    pairs = (re.search(r"\w+[ -]$", headline[: span.start]), re.match(r"[ -]\w+", headline[span.end :]))
    for name in (pairs[0] and pairs[0][0] + span.text, pairs[1] and span.text + pairs[1][0]):
        if name and (same := [m for m in _find(re.escape(name) + r"\b", article) if m[0].istitle()]):
            return _named(name, same)
    return None
