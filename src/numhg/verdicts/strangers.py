"""Whether a text has a name, in some form."""

import re
from collections import defaultdict
from os.path import commonprefix

WORD = re.compile(r"(?<![\w'’])(?:(?:[A-Z]\.){2,}|[^\W\d_]{2,})")
_JOINERS = ("of", "and", "for", "the")
_ALIKE = 4  # letters


class Names:
    def __init__(self, text: str) -> None:
        words = [word.replace(".", "") for word in re.findall(r"(?:[A-Z]\.){2,}|[^\W\d_]+", text)]
        self.words = defaultdict[str, set[str]](set)
        for word in words:
            self.words[_plain(word)[:_ALIKE]].add(_plain(word))
        self.initials = "".join(w[0] if w[0].isupper() else " " for w in words if w not in _JOINERS)

    def __contains__(self, name: str) -> bool:
        """China is in "Chinese", and the UN in "United Nations"; but Australia is not in "Austria"."""
        name = name.replace(".", "")
        if name.isupper() and name in self.initials:
            return True
        lower = _plain(name)
        return any(
            len(commonprefix([lower, word])) >= min(len(lower), len(word)) - 1  # noqa: RUF071
            for word in self.words.get(lower[:_ALIKE], ())
        )


def _plain(word: str) -> str:
    return (word.removesuffix("s") if word[1:-1].isupper() else word).lower()  # MPs
