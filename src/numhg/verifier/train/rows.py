"""The verifier's training rows: pairs of a right and a wrong sentence, as it will read them in use."""

import random
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from numhg.derive import Derivation, enumerate_derivations
from numhg.derive.tree import is_arithmetic
from numhg.errors import InputError
from numhg.io.tables import Row
from numhg.quantities import Article, read_article
from numhg.quantities.claims import Claim, read_claims
from numhg.training.headlines import Written, article_key, read_headlines, read_written
from numhg.verdicts import rules
from numhg.verdicts.belief import FAULTS, CloseCall
from numhg.verdicts.candidates import exact_form
from numhg.verdicts.names import as_name, is_idiom
from numhg.verifier.inputs import Statement, terms
from numhg.verifier.train.corruptions import corrupted, names_in, tells_of_change
from numhg.verifier.train.recipe import CorruptedHeadlines, VerifierData

FindCloseCall = Callable[[Article, str], CloseCall | None]

_COVERED = 0.45  # a real headline is taken as right only if the premise has this share of its words
_CORRUPTED = 0.8  # the share of real headlines that get a wrong one beside them


@dataclass(frozen=True, slots=True)
class Pair:
    """`fault` is the wrong one's kind, or "" for a kind that the verifier does not name."""

    right: Statement
    wrong: Statement | None
    fault: str
    article: str


def prepare_pairs(
    data: VerifierData, folder: Path, beside: Path, seed: int, close_call: FindCloseCall
) -> tuple[list[Pair], list[Pair]]:
    """The pairs to train on, and those held back. No article is on both sides."""
    rng = random.Random(seed)
    real = [read_headlines(folder / source.file) for source in data.real]
    written = read_written(data, folder, beside, (row for rows in real for row in rows))
    pairs = [_written(pair, rng.random() < data.wide) for pair in written]
    for source, rows in zip(data.real, real, strict=True):
        pairs += _real(source, rows, data.wide, rng)
        if source.close_calls:
            calls = sorted(_close_calls(rows, close_call), key=lambda call: -call[0])
            pairs += [pair for _, pair in calls[: source.close_calls]]
    if not pairs:
        raise InputError(f"{folder}: no pairs to train a verifier on")
    held = {pair.article for pair in pairs if int(pair.article, 16) % 1000 < 1000 * data.held_back}
    return [p for p in pairs if p.article not in held], [p for p in pairs if p.article in held]


def _written(pair: Written, wide: bool) -> Pair:
    right, _ = statement(pair.article, pair.right, wide)
    # The rules stop a number that the article does not give, before the verifier sees it.
    wrong, reached = statement(pair.article, pair.wrong, wide) if pair.wrong else (None, False)
    return Pair(right, wrong if reached else None, pair.kind * (pair.kind in FAULTS), pair.key)


def _real(source: CorruptedHeadlines, rows: list[Row], wide_share: float, rng: random.Random) -> list[Pair]:
    """Those that tell of a rise or a fall are few, and all are taken first."""
    rng.shuffle(rows)
    rows.sort(key=lambda row: not tells_of_change(row.text("headline")))
    pairs, names, left = [], list[str](), {True: source.numbered, False: source.numberless}
    stories = [text for row in rows if not _is_numbered(text := row.text("headline"))]
    for row in rows:
        headline, wide = row.text("headline"), rng.random() < wide_share
        if not left[numbered := _is_numbered(headline)]:
            continue
        try:
            article = read_article(row.text("news"), row.published())
            right, reached = statement(article, headline, wide)
        except InputError:
            continue
        if not (reached and _is_covered(right)):
            continue
        names, left[numbered] = [*names_in(article)[:2], *names[:200]], left[numbered] - 1
        wrongs = corrupted(headline, article, names, [] if numbered else stories, rng)
        made = ((statement(article, text, wide), kind) for text, kind in wrongs)
        usable = ((wrong, kind) for (wrong, reached), kind in made if reached)
        wanted = tells_of_change(headline) or rng.random() < _CORRUPTED
        wrong, fault = next(usable if wanted else iter(()), (None, ""))
        pairs.append(Pair(right, wrong, fault, article_key(row.text("news"))))
    return pairs


def _close_calls(rows: list[Row], close_call: FindCloseCall) -> Iterator[tuple[float, Pair]]:
    for row in (row for row in rows if _is_numbered(row.text("headline"))):
        with suppress(InputError):
            article, headline = read_article(row.text("news"), row.published()), row.text("headline")
            if (call := close_call(article, headline)) and _is_covered(
                right := Statement.of(article, headline, call.right)
            ):
                wrong = Statement.of(article, call.wrong, call.rival)
                yield call.chance, Pair(right, wrong, "thing", article_key(row.text("news")))


def _is_numbered(headline: str) -> bool:
    return any(map(str.isdigit, headline))


def _is_covered(real: Statement) -> bool:
    words = terms(real.hypothesis)
    return len(words & terms(real.premise)) >= _COVERED * len(words)


def statement(article: Article, sentence: str, wide: bool = False) -> tuple[Statement, bool]:
    """As `check` would put it, but with no ranker; and whether the article gives each of its numbers."""
    claims = [c for c in read_claims(sentence) if not is_idiom(c) and not as_name(c, sentence, article)]
    words = terms(sentence)
    traced = [(claim, found) for claim in claims if (found := _plainest(claim, article, words))]
    return Statement.of(article, sentence, traced, wide=wide), len(traced) == len(claims)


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
