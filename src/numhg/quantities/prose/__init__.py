"""From a text as it was saved to the plain prose that is evidence, a paragraph a line.

The models read only this, so markup, wrapping and the story's own headline cannot sway them.
"""

from numhg.quantities.prose.markup import without_markup
from numhg.quantities.prose.opening import evidence_only, own_headline
from numhg.quantities.prose.tables import with_tables_read
from numhg.quantities.prose.traced import Traced
from numhg.quantities.prose.wrapping import unwrapped
from numhg.quantities.records import Span

__all__ = ["Traced", "headline_of", "prose_of"]


def prose_of(given: str, headline: str = "") -> Traced:
    """`headline` is the one being checked: a line that repeats it is left out, however it looks."""
    return evidence_only(_paragraphs(given, headline), headline)


def headline_of(given: str) -> Span | None:
    """The headline that opens a text: its plain words, at their place in the text as given."""
    lines = _paragraphs(given, "")
    if not (found := own_headline(lines.text)):
        return None
    place = lines.as_given(found)
    return Span(place.start, place.end, found.text)


def _paragraphs(given: str, headline: str) -> Traced:
    return unwrapped(with_tables_read(without_markup(Traced.of(given))), headline)
