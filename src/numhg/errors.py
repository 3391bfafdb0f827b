"""The errors that a user can act on.

A message is one line that names no flag and no button. The command, the API and the page each add their own
way out, from the error's `parts`.
"""

import logging
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from typing import Any, Self


class NumhgError(Exception):
    """Something outside the program stopped it: a missing model, a failed download.

    `cause` is the message less its `file` and `row`. `settings` names those that would mend it ("base_url").
    """

    _kind = "other"

    def __init__(self, cause: str = "", *, settings: Sequence[str] = ()) -> None:
        super().__init__(cause)
        self.cause, self.settings, self.file, self.row = cause, list(settings), "", ""

    def at(self, file: object = "", row: str = "") -> Self:
        """The same error, now with the place where it was met. `row` is such as "Metro, row 3"."""
        self.file, self.row = str(file) or self.file, row or self.row
        return self

    @property
    def parts(self) -> dict[str, Any]:
        """Its `kind` and all that it carries, fit for JSON."""
        return {"kind": self._kind, **vars(self)}

    def __str__(self) -> str:
        return ": ".join(filter(None, (self.file, self.row, self.cause)))


class InputError(NumhgError, ValueError):
    """An article, headline, file or recipe cannot be used as given."""

    _kind = "input"


class ColumnError(InputError):
    """Of the file's `columns`, none holds `field`, or each of the `candidates` might.

    `asked` is the name that the user gave, if any. `sheet` is for a workbook.
    """

    _kind = "column"

    def __init__(
        self, field: str, columns: Sequence[str] = (), candidates: Sequence[str] = (), asked: str = ""
    ) -> None:
        self.field, self.asked, self.sheet = field, asked, ""
        self.columns, self.candidates = [column for column in columns if column], list(candidates)
        present = ", ".join(repr(column[:30]) for column in self.columns[:12]) or "none"
        super().__init__(
            f"columns {' and '.join(map(repr, candidates))} could each be {field!r}"
            if len(candidates) > 1
            else f"column {candidates[0]!r} may not be {field!r} (found {present})"
            if candidates
            else f"no {asked or field!r} column (found {present})"
        )


class DateError(InputError):
    """`text` is no whole date, or is `ambiguous` between day and month. `column` is for a table's cell."""

    _kind = "date"

    def __init__(self, text: str, ambiguous: bool = False) -> None:
        self.text, self.ambiguous, self.column = text[:40], ambiguous, ""
        fault = "could be day or month first" if ambiguous else "is not a whole date"
        super().__init__(f"the date {self.text!r} {fault}: write it as YYYY-MM-DD")


def unforeseen(error: Exception) -> NumhgError:
    """A fault of the program's. Its message may quote an article, so only its kind and place are logged."""
    places = (f"{frame.name}:{frame.lineno}" for frame in traceback.extract_tb(error.__traceback__)[-4:])
    logging.getLogger(__name__).error("fault: %s in %s", type(error).__name__, " > ".join(places))
    fault = NumhgError("this met a fault in numhg; the log has the place")
    fault.__cause__ = error
    return fault


@contextmanager
def needs_extra(extra: str, *modules: str) -> Iterator[None]:
    """Wraps the imports of an optional part, and tries `modules` too. A missing one names its extra."""
    try:
        for module in modules:
            import_module(module)
        yield
    except ModuleNotFoundError as error:
        raise NumhgError(
            f'{error.name} is not installed: in a clone of cot-numhg, run pip install ".[{extra}]"'
        ) from None
