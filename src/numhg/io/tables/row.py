"""One row of a table."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from numhg.errors import DateError, InputError
from numhg.io.tables.dates import Order, read_cell_date

Note = Callable[[str], object]  # is told of what a reader passes over


@dataclass(frozen=True, slots=True)
class Row:
    """`place` is such as "line 3". A row that could not be read has a `fault`, which its fields raise.

    In its file it is row `number`, counted from 1, under any header in row `header`.
    `date_order` is the one that the file's other dates show.
    """

    place: str
    values: dict[str, Any]
    columns: dict[str, str] = field(default_factory=dict)
    fault: InputError | None = None
    number: int = 0
    header: int = 0
    sheet: str = ""
    delimiter: str = ","
    date_order: Order | None = None

    def whole(self) -> dict[str, Any]:
        if self.fault:
            raise self.fault.with_traceback(None)
        return self.values

    def raw(self, name: str) -> Any:
        values = self.whole()
        return values.get(self.columns[name]) if name in self.columns else None

    def text(self, name: str) -> str:
        """A field as text: "" if it is absent, and 7 for a spreadsheet's 7.0."""
        value = self.raw(name)
        if isinstance(value, list | dict | bytes | bool):
            raise InputError(f"{self.columns[name]!r} is not text")
        if isinstance(value, float):
            return "" if math.isnan(value) else repr(value).removesuffix(".0")
        return "" if value is None else str(value)

    def published(self) -> date | None:
        if re.fullmatch(r"(?i)-?|n/?a|nat|none|null", text := self.text("date").strip()):
            return None
        try:
            return read_cell_date(text, self.date_order)
        except DateError as error:
            error.column = self.columns["date"]
            raise
