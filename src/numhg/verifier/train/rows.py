"""The verifier's training rows: pairs of a right and a wrong sentence, as it will read them in use."""

import gzip
import hashlib
import random
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from numhg.derive import Derivation, enumerate_derivations
from numhg.derive.tree import is_arithmetic
from numhg.errors import InputError
from numhg.io.columns import Columns
from numhg.io.tables import Row, read_rows
from numhg.io.upload import Upload
from numhg.quantities import Article, read_article
from numhg.quantities.claims import Claim, read_claims
from numhg.verdicts import rules
from numhg.verdicts.belief import FAULTS
from numhg.verdicts.candidates import exact_form
from numhg.verdicts.names import as_name, is_idiom
from numhg.verifier.inputs import Statement, terms
from numhg.verifier.train.corruptions import corrupted, names_in, tells_of_change
from numhg.verifier.train.recipe import RealHeadlines, VerifierData

_COVERED = 0.45  # a real headline is taken as right only if the premise has this share of its words
_CORRUPTED = 0.8  # the share of real headlines that get a wrong one beside them


@dataclass(frozen=True, slots=True)
class Pair:
    """`fault` is the wrong one's kind, or "" for a kind that the verifier does not name."""

    right: Statement
    wrong: Statement | None
    fault: str
    article: str


def prepare_pairs(data: VerifierData, folder: Path, beside: Path, seed: int) -> tuple[list[Pair], list[Pair]]:
    """The pairs to train on, and those held back. No article is on both sides."""
    rng = random.Random(seed)
    real = [_read(folder / source.file, "news", "headline") for source in data.real]
    known = {article_key(row.text("news")): row for rows in real for row in rows}
    written = [(row, row) for name in data.pairs for row in _read(folder / name, "news")]
    for name in data.keyed_pairs:
        keyed = _read(beside / name, "article")
        written += [(known[row.text("article")], row) for row in keyed if row.text("article") in known]
    pairs = [pair for source, row in written for pair in _written(source, row)]
    for source, rows in zip(data.real, real, strict=True):
        pairs += _real(source, rows, rng)
    if not pairs:
        raise InputError(f"{folder}: no pairs to train a verifier on")
    held = {pair.article for pair in pairs if int(pair.article, 16) % 1000 < 1000 * data.held_back}
    return [p for p in pairs if p.article not in held], [p for p in pairs if p.article in held]


def _read(path: Path, *needed: str) -> list[Row]:
    source = Upload(path.stem, gzip.decompress(path.read_bytes())) if path.suffix == ".gz" else path
    return list(read_rows(source, Columns(needed, ("date",))))


def article_key(news: str) -> str:
    return hashlib.sha256(news.encode()).hexdigest()[:16]


def _written(source: Row, row: Row) -> Iterator[Pair]:
    article = read_article(source.text("news"), source.published())
    for pair in row.whole().get("pairs") or ():
        (right, _), (wrong, reached) = (statement(article, pair[side]) for side in ("right", "wrong"))
        # The rules stop a number that the article does not give, before the verifier sees it.
        fault = pair.get("kind") if pair.get("kind") in FAULTS else ""
        yield Pair(right, wrong if reached else None, fault, article_key(source.text("news")))


def _real(source: RealHeadlines, rows: list[Row], rng: random.Random) -> list[Pair]:
    """Those that tell of a rise or a fall are few, and all are taken first."""
    rng.shuffle(rows)
    rows.sort(key=lambda row: not tells_of_change(row.text("headline")))
    pairs, names, left = [], list[str](), {True: source.numbered, False: source.numberless}
    for row in rows:
        headline = row.text("headline")
        if not left[numbered := any(map(str.isdigit, headline))]:
            continue
        try:
            article = read_article(row.text("news"), row.published())
            right, reached = statement(article, headline)
        except InputError:
            continue
        words = terms(right.hypothesis)
        if not reached or len(words & terms(right.premise)) < _COVERED * len(words):
            continue
        names, left[numbered] = [*names_in(article)[:2], *names[:200]], left[numbered] - 1
        made = ((statement(article, text), kind) for text, kind in corrupted(headline, article, names, rng))
        usable = ((wrong, kind) for (wrong, reached), kind in made if reached)
        wanted = tells_of_change(headline) or rng.random() < _CORRUPTED
        wrong, fault = next(usable if wanted else iter(()), (None, ""))
        pairs.append(Pair(right, wrong, fault, article_key(row.text("news"))))
    return pairs


def statement(article: Article, sentence: str) -> tuple[Statement, bool]:
    """As `check` would put it, but with no ranker; and whether the article gives each of its numbers."""
    claims = [c for c in read_claims(sentence) if not is_idiom(c) and not as_name(c, sentence, article)]
    words = terms(sentence)
    traced = [(claim, found) for claim in claims if (found := _plainest(claim, article, words))]
    return Statement.of(article, sentence, traced), len(traced) == len(claims)


def _plainest(claim: Claim, article: Article, words: set[str]) -> Derivation | None:
    def plainness(found: Derivation) -> tuple[bool, float]:
        places = [
            article.sentence_at(span.start) for span in found.evidence if span.start >= article.body_start
        ] or [0]
        shared = sum(len(words & terms(article.sentences[i].text)) for i in places) / len(places)
        return not is_arithmetic(found.calculation), shared - (places[-1] - places[0]) - len(found.sources)

    exact = (exact_form(found, claim) for found in enumerate_derivations(article, claim.blank))
    agreeing = [
        d for d in exact if rules.agrees(claim, d) and not (rules.mismatch(claim, d) or rules.is_guesswork(d))
    ]
    return max(agreeing, key=plainness, default=None)
