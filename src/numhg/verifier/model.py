"""The verifier: does the article say this?"""

import re

import torch

from numhg.quantities import Article
from numhg.verdicts.belief import FAULTS, Belief, Traced
from numhg.verifier.inputs import Statement
from numhg.verifier.network import Network, Reader

_CLEAR = 0.6  # the chance at which a kind of fault, or a word, is named


class Verifier:
    def __init__(self, reader: Reader, network: Network) -> None:
        self.reader, self.network = reader, network

    def believe(self, article: Article, sentence: str, traced: Traced, *, wide: bool = False) -> Belief:
        """Each sentence is read by itself, so that it needs no padding and no batch can change it."""
        return self.weigh(Statement.of(article, sentence, traced, wide=wide))

    @torch.inference_mode()
    def weigh(self, statement: Statement) -> Belief:
        tokens = self.reader(statement)
        (odds,), (faults,), (blame,) = self.network([tokens])
        chance, kind = faults.softmax(0).max(0)
        words = {
            word[0]: sum(
                p
                for (_, end), p in zip(tokens.places, blame.softmax(0).tolist(), strict=True)
                if word.start() < end <= word.end()
            )
            for word in re.finditer(r"\w+(?:[.,'’-]\w+)*", statement.hypothesis)
        }
        word = next((word for word, share in words.items() if share >= _CLEAR), "")
        return Belief(float(odds), statement.passage, list(FAULTS)[kind] if chance >= _CLEAR else "", word)
