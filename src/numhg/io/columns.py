"""The fields that commands read from a table, and the column names that they go by."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from numhg.errors import ColumnError

Named = Mapping[str, str | Sequence[str] | None]

# Each field's names, best first. Two columns from one group are ambiguous.
ALIASES: dict[str, tuple[tuple[str, ...], ...]] = {
    "news": (("news",), ("text", "article", "body", "content")),
    "masked headline": (("masked headline",), ("cloze",), ("headline",)),
    "headline": (("headline",), ("title", "summary")),
    "date": (("date",), ("published", "publication date")),
    "ans": (("ans",), ("answer", "cloze gt")),
    "calculation": (("calculation",), ("cloze annotation",)),
}
# Names that a headline may stand under: "Web hed", "Headline 2". Those of a title rival only a title.
_LIKE_HEADLINE = re.compile(
    r"(?!masked|input |final )(?:(?:\w+ ){0,2}\w*head ?lines?|(?:\w+ )?(?:heds?|heads?|heading|banner|hl|h1))"
    r"(?: ?(?:\d|[ab]|\(.*\)|web|print|online|seo|social|mobile|text))?"
    r"|headline \w+ (?:edition|version)|headline (?:for|in|on) .*|headline (?:new|old|revised|draft|alt)"
)
_LIKE_ARTICLE = re.compile(
    r"story|copy|(?:full|article|story|body) (?:text|body|copy)|full (?:story|article)"
)
_LIKE_TITLE = re.compile(r"(?!job |input )(?:\w+ )?titles?(?: \S+)?")
_KNOWN = frozenset(name for groups in ALIASES.values() for group in groups for name in group)
_PLAINLY_OTHER = re.compile(r"|(?:\w+ )?(?:id|url|link|author|byline|section|source|label|reasoning|slug)")


@dataclass(frozen=True)
class Columns:
    """The fields to find. `named` gives a field's column outright, or several that each make a row.

    With `at_least_one`, names that have none of the optional fields are no header. With `every_sheet`,
    no headline is passed over unasked: all a workbook's sheets are read, and a second column that may
    hold headlines is an error.
    """

    needed: tuple[str, ...]
    optional: tuple[str, ...] = ()
    named: Named = field(default_factory=dict)
    at_least_one: bool = False
    every_sheet: bool = False

    def find(self, header: Sequence[str]) -> dict[str, str]:
        """The column of each field that `header` has. Of several that are named, it is the first."""
        found: dict[str, str] = {}
        taken = {_plain(column) for name in self.named for column in self._asked(name)}
        for name in (*self.needed, *self.optional):
            if (asked := self._asked(name)) == ["none"] and name in self.optional:
                continue
            if asked:
                found[name] = self.all_named(name, header)[0]
                continue
            free = [
                column for column in header if column not in found.values() and _plain(column) not in taken
            ]
            if len(matches := self._matches(name, free)) == 1 and not self._is_guess(matches[0], free):
                found[name] = matches[0]
            elif matches or name in self.needed:
                raise self._error(name, header, matches)
        if self.at_least_one and not found:
            raise self._error(self.optional[0], header)
        return found

    def all_named(self, name: str, header: Sequence[str]) -> list[str]:
        """The columns of `header` that were named for a field."""
        columns = []
        for asked in self._asked(name):
            matches = [c for c in header if c == asked] or [c for c in header if _plain(c) == _plain(asked)]
            if len(matches) != 1:
                raise ColumnError(name, header, matches, asked)
            columns += matches
        return list(dict.fromkeys(columns))

    def _asked(self, name: str) -> list[str]:
        asked = self.named.get(name) or ()
        return [asked] if isinstance(asked, str) else list(asked)

    def _matches(self, name: str, free: Sequence[str]) -> list[str]:
        # A name that a header repeats has its column's number after it.
        plain = {column: re.sub(r" \(\d+\)$", "", _plain(column)) for column in free}
        groups = ALIASES.get(name, ((name,),))
        best = next((group for group in groups if any(plain[column] in group for column in free)), ())
        if name == "news" and self.every_sheet and "text" in best:
            return [c for c in free if plain[c] in best or _LIKE_ARTICLE.fullmatch(plain[c])]
        if not (name == "headline" and best and self.every_sheet):
            return [column for column in free if plain[column] in best]
        rivals = [_LIKE_HEADLINE, *[_LIKE_TITLE] * (best != groups[0])]
        return [c for c in free if plain[c] in best or any(like.fullmatch(plain[c]) for like in rivals)]

    def _is_guess(self, column: str, free: Sequence[str]) -> bool:
        """A summary is taken for the headline only where no other column could be that."""
        others = (name for name in map(_plain, free) if name not in _KNOWN)
        return (
            self.every_sheet
            and _plain(column) == "summary"
            and not all(map(_PLAINLY_OTHER.fullmatch, others))
        )

    def _error(self, name: str, header: Sequence[str], candidates: Sequence[str] = ()) -> ColumnError:
        error = ColumnError(name, header, candidates)
        if name in self.named:
            error.settings = [f"{name.split()[-1]}_column"]
        return error


def _plain(name: str) -> str:
    return re.sub(r"[\s_-]+", " ", name).strip().casefold()
