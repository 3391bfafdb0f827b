"""Results go to standard output, progress and messages to standard error. Users' text stays text."""

import logging
import re
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from rich.console import Console, RenderableType
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

out = Console(markup=False, emoji=False, highlight=False)
err = Console(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True)

_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_LOG_EVERY = 30  # seconds between progress lines where there is no terminal to draw a bar on


def safe(text: str) -> str:
    """The same characters in the same places, but no line break or terminal command."""
    return _UNSAFE.sub(lambda found: " " if found[0].isspace() else "\ufffd", text)


def show(*parts: RenderableType, wrap: bool = True) -> None:
    """Print results, less the spaces with which a table pads its lines."""
    with out.capture() as captured:
        out.print(*parts, sep="\n", soft_wrap=not wrap)
    print(re.sub(r" +$", "", captured.get(), flags=re.M), end="", flush=True)


def say(message: str) -> None:
    err.print(safe(message))


def worded(message: str, parts: Mapping[str, Any]) -> str:
    """An error's message, with the options that would mend it."""
    flags = " and ".join(f"--{name.replace('_', '-')}" for name in parts.get("settings", ()))
    if parts.get("kind") == "date" and parts["column"]:
        return f"{message}, or pass the column over with --date-column none"
    if parts.get("kind") == "column" and flags:
        return f"{message}; name it with {flags}"
    return f"{message} ({flags})" if flags else message


class Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


@contextmanager
def progress(total: int, note: Callable[[], str] = str, *, bar: bool = True) -> Iterator[Callable[[], None]]:
    """Gives a function to call for each finished row. `note` is shown beside the count."""
    drawn = bar and err.is_terminal
    columns = (BarColumn(), MofNCompleteColumn(), TimeRemainingColumn(), TextColumn("{task.description}"))
    with Progress(*columns, console=err, transient=True, disable=not drawn, redirect_stdout=False) as shown:
        task, last = shown.add_task("", total=total), time.monotonic()

        def advance() -> None:
            nonlocal last
            shown.update(task, advance=1, description=note())
            if bar and not drawn and time.monotonic() - last > _LOG_EVERY:
                last = time.monotonic()
                say(f"{shown.tasks[0].completed:,.0f} of {total:,} rows {note()}".rstrip())

        yield advance
