"""The verifier: does the article say this?"""

import re
from dataclasses import replace

import numpy as np

from numhg.nn import Network
from numhg.nn.chances import softmax
from numhg.quantities import Article
from numhg.verdicts.belief import FAULTS, Belief, Traced
from numhg.verdicts.strangers import WORD
from numhg.verifier.inputs import Statement, names_of, shared_words
from numhg.verifier.reader import Reader

_CLEAR = 0.6  # the chance at which a kind of fault, or a word, is named
# The network reads only a part of the article, so it is mild about words that it does not find. What the
# whole article lacks is known exactly, and lowers the odds: a name that it points at, or most of the words.
_STRANGER = 3.5
_LEAST_SHARED, _UNSHARED = 0.4, 20


class Verifier:
    def __init__(self, reader: Reader, network: Network) -> None:
        self.reader, self.network = reader, network

    def believe(self, article: Article, sentence: str, traced: Traced, *, wide: bool = False) -> Belief:
        """Each sentence is read by itself, so that it needs no padding and no batch can change it."""
        belief = self.weigh(Statement.of(article, sentence, traced, wide=wide))
        if (lacking := _LEAST_SHARED - shared_words(article, sentence)) > 0:
            belief = replace(belief, odds=belief.odds - _UNSHARED * lacking)
        # An editor may shorten a name, as in "Calif.".
        unseen = belief.word.istitle() and belief.word[:4].lower() not in article.text.lower()
        if unseen and self.strangers(article, belief.word):
            return replace(belief, odds=belief.odds - _STRANGER, fault="invented")
        return belief

    def strangers(self, article: Article, sentence: str) -> list[str]:
        """The sentence's names that the article has in no form."""
        lacked = (word for word in WORD.findall(sentence) if word not in names_of(article))
        return [word for word in lacked if not word.islower() and self.reader.is_name(word)]

    def weigh(self, statement: Statement) -> Belief:
        tokens = self.reader(statement)
        (odds,), (faults,), (blame,) = self.network(np.array([tokens.ids]), np.r_[0, tokens.hypothesis])
        chance, kind = softmax(faults).max(), int(faults.argmax())
        blamed = list(zip(tokens.places, softmax(blame[1:]).tolist(), strict=True))
        words = {
            word[0]: sum(p for (_, end), p in blamed if word.start() < end <= word.end())
            for word in re.finditer(r"\w+(?:[.,'’-]\w+)*", statement.hypothesis)
        }
        word = next((word for word, share in words.items() if share >= _CLEAR), "")
        return Belief(float(odds), statement.passage, list(FAULTS)[kind] if chance >= _CLEAR else "", word)
