"""A statement as the verifier's tokens."""

from dataclasses import dataclass
from pathlib import Path

from tokenizers import Tokenizer

from numhg.verifier.inputs import Statement

MAX_TOKENS = 320


@dataclass(frozen=True, slots=True)
class Tokens:
    """`places` has the start and end in the hypothesis of each of its tokens, which are the last but one."""

    ids: list[int]
    places: list[tuple[int, int]]

    @property
    def hypothesis(self) -> slice:
        return slice(len(self.ids) - 1 - len(self.places), len(self.ids) - 1)


class Reader:
    def __init__(self, base: Path) -> None:
        self.tokenizer = Tokenizer.from_file(str(base / "tokenizer.json"))
        self.tokenizer.encode_special_tokens = True  # an article's "[SEP]" is its own text
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(MAX_TOKENS)

    def __call__(self, statement: Statement) -> Tokens:
        found = self.tokenizer.encode(statement.premise, statement.hypothesis)
        return Tokens(
            found.ids, [p for p, part in zip(found.offsets, found.sequence_ids, strict=True) if part]
        )

    def is_name(self, word: str) -> bool:
        """Whether English has it more often with its capital. Tokens are numbered from the commonest."""
        capital, small = self._forms(word.removesuffix("s"))
        if len(small) == 1 and (len(capital) > 1 or 2 * capital[0] > small[0]):
            return False  # a plain word, as in "Resigns" and "Sues"
        capital, small = self._forms(word)
        return (len(capital), sum(capital)) < (len(small), sum(small))

    def _forms(self, word: str) -> list[list[int]]:
        return [self.tokenizer.encode(form, add_special_tokens=False).ids for form in (word, word.lower())]
