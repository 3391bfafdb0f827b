"""The fields that commands read from a table, and the column names that they go by."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from numhg.errors import ColumnError

# Each field's names, best first. Two columns from one group are ambiguous.
ALIASES: dict[str, tuple[tuple[str, ...], ...]] = {
    "news": (("news",), ("text", "article"), ("body", "content")),
    "masked headline": (("masked headline",), ("cloze",), ("headline",)),
    "headline": (("headline",), ("title",), ("summary",)),
    "date": (("date",), ("published", "publication date")),
    "ans": (("ans",), ("answer", "cloze gt")),
    "calculation": (("calculation",), ("cloze annotation",)),
}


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
        for name in (*self.needed, *self.optional):
            if (chosen := self.named.get(name)) == "none" and name in self.optional:
                continue
            groups = ((_plain(chosen),),) if chosen else ALIASES.get(name, ((name,),))
            free = [column for column in header if column not in found.values()]
            matches = next((m for group in groups if (m := [c for c in free if _plain(c) in group])), [])
            if len(matches) == 1:
                found[name] = matches[0]
            elif matches or chosen or name in self.needed:
                raise self._error(name, header, matches)
        if self.at_least_one and not found:
            raise self._error(self.optional[0], header)
        return found

    def _error(self, name: str, header: Sequence[str], candidates: Sequence[str] = ()) -> ColumnError:
        error = ColumnError(name, header, candidates, self.named.get(name) or "")
        if name in self.named and not error.asked:
            error.settings = [f"{name.split()[-1]}_column"]
        return error


def _plain(name: str) -> str:
    return re.sub(r"[\s_-]+", " ", name).strip().casefold()
