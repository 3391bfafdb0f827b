"""Whether a text has a name, in some form."""

import re

WORD = re.compile(r"(?<![\w'’])(?:(?:[A-Z]\.){2,}|[^\W\d_]{2,})")
_JOINERS = ("of", "and", "for", "the")
_ENDINGS = ("", "s", "es", "a", "e", "o", "y", "i", "is", "n", "ns", "an", "ans", "ian", "ians", "ese", "ish")
_LEAST_STEM = 4


class Names:
    def __init__(self, text: str) -> None:
        words = [word.replace(".", "") for word in re.findall(r"(?:[A-Z]\.){2,}|[^\W\d_]+", text)]
        self.words = {_plain(word) for word in words}
        self.stems = {stem for word in set(words) if word[0].isupper() for stem in _stems(word)}
        self.initials = "".join(w[0] if w[0].isupper() else " " for w in words if w not in _JOINERS)

    def __contains__(self, name: str) -> bool:
        """China is in "Chinese", and the UN in "United Nations"; but Nigeria is not in "Niger"."""
        name = name.replace(".", "")
        if _plain(name) in self.words or (name.isupper() and name in self.initials):
            return True
        return not self.stems.isdisjoint(_stems(name))


def _plain(word: str) -> str:
    return (word.removesuffix("s") if word[1:-1].isupper() else word).lower()  # MPs


def _stems(word: str) -> set[str]:
    """Without the ending of a plural, a country or its people."""
    return {stem for ending in _ENDINGS if len(stem := word.lower().removesuffix(ending)) >= _LEAST_STEM}
