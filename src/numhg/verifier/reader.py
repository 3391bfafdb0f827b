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
        """Whether English has it far oftener with its capital. Tokens are numbered from the commonest."""
        capital, small = (
            self.tokenizer.encode(w, add_special_tokens=False).ids for w in (word, word.lower())
        )
        return bool((len(capital), 2 * capital[0]) < (len(small), small[0]))
