"""Sums that an article's own wording invites, which the ranker is slow to choose."""

import re
from collections.abc import Sequence
from itertools import pairwise

from numhg.derive import Derivation
from numhg.derive.invited import invitation
from numhg.derive.tree import is_arithmetic
from numhg.quantities import Article, Blank
from numhg.verdicts.roles import role, role_in

_TOLL_SHARE = 0.9
_EVERYONE = re.compile(
    r"$|[,;:]| (?:people|dead|killed|dies?|injured|hurt|wounded|in|at|as|after|on|near|during)\b", re.I
)
_BARE_ITEM = re.compile(r"(?: (?!(?:were|was|are|died)\b)[\w-]+){1,3},? (?:and )?")
_OWN_VERB = re.compile(r"(?: [\w-]+){0,3} (?:were|was|are|is|have|had|remain\w*|missing|\w+ed)\b")


def with_whole_tolls(
    derivations: Sequence[Derivation | None], chances: Sequence[float], article: Article, blank: Blank
) -> list[float]:
    """After "killing 11 passengers and two crew", the 11 is only part of "Crash Kills ____".

    So each such term gives most of its chance to the sum.
    """
    moved, wanted = list(chances), role(blank.before, blank.after)
    if not wanted or not _EVERYONE.match(blank.after):
        return moved
    stated = [(j, d.sources[0]) for j, d in enumerate(derivations) if d and not is_arithmetic(d.calculation)]
    for i, derivation in enumerate(derivations):
        if (
            derivation
            and invitation(derivation, article) == "list"
            and _is_one_toll(derivation, wanted, article)
        ):
            for term in (j for j, q in stated if q in derivation.sources):
                moved[i] += moved[term] * _TOLL_SHARE
                moved[term] *= 1 - _TOLL_SHARE
    return moved


def _is_one_toll(derivation: Derivation, wanted: str, article: Article) -> bool:
    """Each term has that role, or shares the first one's verb."""
    if role_in(article, derivation.sources[0]) != wanted:
        return False
    return all(
        role_in(article, q) == wanted
        or (
            _BARE_ITEM.fullmatch(article.text, earlier.span.end, q.span.start)
            and not _OWN_VERB.match(article.text, q.span.end)
        )
        for earlier, q in pairwise(derivation.sources)
    )
