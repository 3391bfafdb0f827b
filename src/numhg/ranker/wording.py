"""What the screen sees of the wording that joins numbers: "to" and "by", rise and fall, dead and injured.

A trained model depends on these features. A change to them needs a new model.
"""

import re
from itertools import pairwise

from numhg.derive.invited import invitation
from numhg.derive.pairs import compared, compounds, direction, is_dashed, is_part_of, lead
from numhg.quantities import Quantity
from numhg.quantities.lexicon import stems
from numhg.ranker.question import Option, Question
from numhg.verdicts.roles import role, role_in

MENTION_VALUES, MENTION_LABELS = 20, 4
OPTION_VALUES = 10

_BEFORE, _AFTER = 70, 40  # characters that are taken to describe a number


class Wording:
    """The wording of one article and headline, read once for all their options."""

    def __init__(self, question: Question) -> None:
        self.article, self.blank = article, blank = question.article, question.blank
        self.role = role(blank.before, blank.after)
        self.lead, self.direction = lead(blank.before), direction(blank.before, blank.after)
        self.words = stems(blank.masked)
        self.sort = "%" if blank.percent else "$" if blank.currency else blank.unit
        self.dash = (
            ("-" * bool(re.search(r"\d[-–]$", blank.before)))
            + "_"
            + ("-" * bool(re.match(r"[-–]\d", blank.after)))
        )
        others = {q.value for q in blank.others if q.form != "implied"}
        self.cited = [q for q in article.quantities if q.value in others]
        known = [(then, now) for then, now, is_known in compared(article) if is_known]
        self.rose = {frozenset((then.span, now.span)): now.value > then.value for then, now in known}
        self.place = {now.span: "now" for _, now in known} | {then.span: "then" for then, _ in known}
        for major, minor in compounds(article):
            self.place |= {major.span: "major", minor.span: "minor"}
        self.beside_cited = set()
        for first, second in pairwise(article.quantities):
            if is_dashed(first, second, article.text):
                self.place |= {first.span: "_-", second.span: "-_"}
            elif is_part_of(first, second, article):
                self.place |= {first.span: "part", second.span: "whole"}
            if second.span.start - first.span.end < 12:
                self.beside_cited |= {
                    a.span for a, b in ((first, second), (second, first)) if b.value in others
                }
        self.roles: dict[int, str] = {}
        self.invitations: dict[object, str] = {}

    def _role(self, q: Quantity) -> str:
        if q.span.start not in self.roles:
            self.roles[q.span.start] = role_in(self.article, q) if self.role and q.kind == "count" else ""
        return self.roles[q.span.start]

    def _shared(self, text: str) -> float:
        return len(self.words & stems(text)) / max(1, len(self.words))

    def mention(self, q: Quantity) -> tuple[list[float], list[str]]:
        article, blank, text = self.article, self.blank, self.article.text
        index = article.sentence_at(q.span.start) if q.span.text else -1
        sentence = article.sentences[index] if index >= 0 else q.span
        before = text[max(sentence.start, q.span.start - _BEFORE) : q.span.start]
        after = text[q.span.end : min(sentence.end, q.span.end + _AFTER)]
        own_role, own_lead, way = self._role(q), lead(before), direction(before, after)
        place = self.place.get(q.span, "")
        cited = [other for other in self.cited if other.value != q.value]
        gap = min((abs(other.span.start - q.span.start) for other in cited), default=None)
        clause = re.split(r"[,;:] | (?:and|but|while) ", before)[-1]
        values = [
            bool(own_role) and own_role == self.role,
            bool(own_role) and own_role != self.role,
            bool(self.lead) and own_lead == self.lead,
            bool(self.lead and own_lead) and own_lead != self.lead,
            bool(way) and way == self.direction,
            bool(way and self.direction) and way != self.direction,
            place == "then",
            place == "now",
            place in ("major", "minor"),
            place == self.dash,
            q.span in self.beside_cited,
            any(article.sentence_at(other.span.start) == index for other in cited),
            0 if gap is None else 1 / (1 + gap / 40),
            bool(blank.period) and q.period == blank.period,
            bool(blank.period and q.period) and q.period != blank.period,
            self._shared(sentence.text[:600]),
            self._shared(text[max(sentence.start, q.span.start - 300) : q.span.start]),
            self._shared(clause),
            self._shared(re.split(r"[,;:] | (?:and|but|while) ", after)[0]),
            q.counts_things,
        ]
        labels = [
            f"lead {own_lead} for {self.lead} {self.sort}",
            f"role {own_role} for {self.role}",
            f"place {place} for {self.lead} {self.dash}",
            f"place {place} {q.kind} for {self.sort}",
        ]
        return [float(v) for v in values], labels

    def option(self, option: Option, method: str) -> tuple[list[float], list[str]]:
        sources = option.derivation.sources if option.derivation else ()
        invited, spans = "", tuple(q.span for q in sources)
        if option.derivation and option.is_worked_out:
            if (method, spans) not in self.invitations:
                self.invitations[method, spans] = invitation(option.derivation, self.article)
            invited = self.invitations[method, spans]
        rose = self.rose.get(frozenset(spans)) if invited == "change" else None
        way = "" if rose is None else "up" if rose else "down"
        roles = {self._role(q) for q in sources} - {""}
        values = [
            invited == "list",
            invited == "change",
            invited in ("score", "part"),
            invited in ("compound", "term"),
            bool(way) and way == self.direction,
            bool(way and self.direction) and way != self.direction,
            len(roles) > 1,
            len(roles) > 1 and self.role == "casualties",
            option.is_worked_out and any(q in self.cited for q in sources),
            self.lead in ("by", "moved") and option.is_worked_out,
        ]
        steps = method.partition(" Round")[0]
        labels = [
            f"~{invited} {steps}",
            f"~{invited} {steps} for {self.lead} {self.sort}",
            f"~{invited} {len(sources)} {' '.join(sorted(roles))} for {self.role}",
        ]
        return [float(v) for v in values], labels
