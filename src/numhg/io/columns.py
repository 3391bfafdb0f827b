"""The fields that commands read from a table, and the column names that they go by."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from numhg.errors import InputError

# Each field's names, best first. Two columns from one group are ambiguous.
ALIASES: dict[str, tuple[tuple[str, ...], ...]] = {
    "news": (("news",), ("text", "article"), ("body", "content")),
    "masked headline": (("masked headline",), ("cloze",), ("headline",)),
    "headline": (("headline",), ("title",), ("summary",)),
    "date": (("date",), ("published", "publication date")),
    "ans": (("ans",), ("answer", "cloze gt")),
    "calculation": (("calculation",), ("cloze annotation",)),
}
_OPTIONS = {name: f"--{name.split()[-1]}-column" for name in ("news", "masked headline", "headline", "date")}


class MissingColumnError(InputError):
    """The names in hand lack a needed column, so they may not be the header."""


@dataclass(frozen=True)
class Columns:
    """The fields to find. `named` gives a field's column outright.

    With `at_least_one`, names that have none of the optional fields are no header. With `every_sheet`,
    all the sheets of a workbook that have the columns are read, and not just the first.
    """

    needed: tuple[str, ...]
    optional: tuple[str, ...] = ()
    named: Mapping[str, str | None] = field(default_factory=dict)
    at_least_one: bool = False
    every_sheet: bool = False

    def find(self, header: Sequence[str]) -> dict[str, str]:
        """The column of each field that `header` has."""
        found: dict[str, str] = {}
        present = ", ".join(repr(column[:30]) for column in header[:12]) or "none"
        for name in (*self.needed, *self.optional):
            if (chosen := self.named.get(name)) == "none" and name in self.optional:
                continue
            groups = ((_plain(chosen),),) if chosen else ALIASES.get(name, ((name,),))
            free = [column for column in header if column not in found.values()]
            matches = next((m for group in groups if (m := [c for c in free if _plain(c) in group])), [])
            option = (
                f"; name it with {_OPTIONS[name]}"
                if name in _OPTIONS and name in self.named and not chosen
                else ""
            )
            if len(matches) > 1:
                raise InputError(f"columns {' and '.join(map(repr, matches))} could both be {name!r}{option}")
            if matches:
                found[name] = matches[0]
            elif chosen or name in self.needed:
                raise MissingColumnError(f"no {chosen or name!r} column (found {present}){option}")
        if self.at_least_one and not found:
            raise MissingColumnError(
                f"no {' or '.join(map(repr, self.optional[:2]))} column (found {present})"
            )
        return found


def _plain(name: str) -> str:
    return re.sub(r"[\s_-]+", " ", name).strip().casefold()
