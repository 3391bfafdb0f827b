"""Whether a number counts the dead or the injured: the mix-up behind many real corrections."""

import re

from numhg.derive import Derivation
from numhg.derive.tree import calls
from numhg.quantities import Article, Quantity

_ROLES = {
    "dead": r"kill(?:s|ed|ing)?|dead|die[sd]?|deaths?|fatalities|lives|slain|perished|death toll",
    "injured": r"injur(?:es?|ed|ing|ies)|wound(?:s|ed|ing)?|hurts?|hospitali[sz]ed"
    r"|taken to (?:the |an? )?hospitals?",
}
_NEAR = 300  # characters between two counts of one event
_ANY = "|".join(f"(?P<{role}>{words})" for role, words in _ROLES.items())
_EITHER = rf"(?:{_ROLES['dead']})(?: or | and |, |/)(?:{_ROLES['injured']})"
_HEDGE = r"(?:(?:at least|more than|over|nearly|about|some|up to|another|an estimated) )?"
_BOTH_AFTER = re.compile(rf"(?: people)?(?: were)? (?:casualties|{_EITHER}\b(?! {_HEDGE}\S*\d))", re.I)
_BOTH_BEFORE = re.compile(rf"\b{_EITHER} (?:at least |over |more than )?$", re.I)
_BEFORE = re.compile(rf"(?<!\d )\b(?:{_ANY})(?: of| (?:\w+ ){{1,2}}?(?:to|at))? {_HEDGE}$", re.I)
# "5 gunmen killed 12" and "2 and injured 9" say nothing of the first number.
_AFTER = re.compile(
    r"(?: (?:people|others?|more|men|women|children|civilians|passengers|soldiers))*"
    r"(?: (?:were|was|are|have|had|been|confirmed|reported|seriously|critically))*"
    rf" (?:{_ANY})\b(?! {_HEDGE}(?:\d|an?\b|the\b))",
    re.I,
)


def role(before: str, after: str) -> str:
    """What the words on either side say of the people counted: "dead", "injured", "casualties" or ""."""
    if _BOTH_BEFORE.search(before) or (_BOTH_AFTER.match(after) and not _BEFORE.search(before)):
        return "casualties"
    found = _AFTER.match(after) or _BEFORE.search(before)
    return (found and found.lastgroup) or ""


def role_in(article: Article, q: Quantity) -> str:
    return role(
        article.text[max(0, q.span.start - 60) : q.span.start], article.text[q.span.end : q.span.end + 80]
    )


def miscount(derivation: Derivation, wanted: str, article: Article) -> str:
    """Why a calculation counts other people than those `wanted`; or "". A part may come off a total."""
    if wanted == "casualties" and len(derivation.sources) == 1:
        (q,) = derivation.sources
        found, near = (
            role_in(article, q),
            (o for o in article.quantities if abs(o.span.start - q.span.start) < _NEAR),
        )
        if found in _ROLES and any(role_in(article, other) not in ("", found) for other in near):
            return f"{q.span.text} counts only the {found}"
    if wanted in _ROLES and not any(call.operator == "Subtract" for call in calls(derivation.calculation)):
        for q in derivation.sources:
            if (found := role_in(article, q)) not in ("", wanted):
                return f"{q.span.text} counts the {found}"
    return ""
