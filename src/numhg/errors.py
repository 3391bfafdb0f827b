"""The errors that a user can act on. Their messages are one line, fit to show as they are."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module


class NumhgError(Exception):
    """Something outside the program stopped it: a missing model, a failed download."""


class InputError(NumhgError, ValueError):
    """An article, headline, file or recipe cannot be used as given."""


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
