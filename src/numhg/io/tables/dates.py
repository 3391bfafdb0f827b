"""Dates as spreadsheets and exports save them."""

import re
from collections.abc import Iterable
from datetime import date, datetime, timedelta
from typing import Literal

from numhg.errors import DateError
from numhg.quantities.dates import read_publication_date

Order = Literal["day first", "month first"]

_IN_FIGURES = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)(?![\d/.-])")
_SHORT_YEAR = re.compile(r"(\d\d?[- ][A-Za-z]{3}[- ])(\d\d)(?![\d:])")  # 3-Mar-24
_EXCEL_DAY_0, _UNIX_DAY_0 = date(1899, 12, 30), date(1970, 1, 1)


def read_cell_date(text: str, order: Order | None = None) -> date:
    """`order` settles a date such as 04/03/2026."""
    if re.fullmatch(r"[1-7]\d{4}(?:[.,]\d+)?", text):
        return _EXCEL_DAY_0 + timedelta(int(text[:5]))
    if re.fullmatch(r"1\d{9}(?:\d{3})?", text):  # seconds or milliseconds
        return _UNIX_DAY_0 + timedelta(seconds=int(text[:10]))
    whole = text
    if found := _SHORT_YEAR.match(text):
        whole = f"{found[1]}{_year(found[2])}"
    elif found := _IN_FIGURES.match(text):
        first, _, second, year = found.groups()
        whole = {
            "day first": f"{_year(year)}-{second}-{first}",
            "month first": f"{_year(year)}-{first}-{second}",
            None: f"{first}/{second}/{_year(year)}",
        }[_own_order(text) or order]
    try:
        return read_publication_date(whole)
    except DateError as error:
        raise DateError(text, error.ambiguous) from None


def needs_order(text: str) -> bool:
    return bool(_IN_FIGURES.match(text)) and not _own_order(text)


def order_of(texts: Iterable[str]) -> Order | None:
    """The one order that a column's dates show, if they show one."""
    orders = {order for text in texts if (order := _own_order(text))}
    return orders.pop() if len(orders) == 1 else None


def _own_order(text: str) -> Order | None:
    if not (found := _IN_FIGURES.match(text)):
        return None
    return "day first" if int(found[1]) > 12 else "month first" if int(found[3]) > 12 else None


def _year(digits: str) -> int:
    return int(digits) if len(digits) == 4 else datetime.strptime(digits, "%y").year
