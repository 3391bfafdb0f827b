"""Refuse an article that is not in English, whose numbers would be misread: "4,2 Millionen"."""

import re
from functools import cache
from typing import Any

from numhg.errors import InputError

_ENGLISH = frozenset(
    "the and that with said says were from have been which who would after they their this his its".split()
)
_SAMPLE = 2000  # characters


def check_english(text: str) -> None:
    """A text of few words, or of names, is given the benefit of the doubt."""
    words = re.findall(r"[^\W\d_]+", sample := text[:_SAMPLE].casefold())
    if sum(word in _ENGLISH for word in words) * 25 >= len(words):  # spares most runs the identifier's load
        return
    chances = dict(_identifier().rank(re.sub(r"[\d\s]+", " ", sample)))
    if max(chances.values()) > 0.35 and chances["en"] < 0.005:
        raise InputError("the article is not in English, which is the only language that can be read")


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
