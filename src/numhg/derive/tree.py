"""A calculation as a tree, and how it is printed."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal

from numhg.errors import InputError
from numhg.quantities import Quantity

READERS = ("Copy", "Trans", "Span")  # take one stretch of text
ADJUSTERS = ("Paraphrase", "Round", "SRound")  # take a number and a setting
ARITHMETIC = ("Add", "Subtract", "Multiply", "Divide")  # take two numbers or more
OPERATORS = READERS + ADJUSTERS + ARITHMETIC  # NumHG's, to which its labels and the paper's targets keep
COMPARISONS = ("Change", "Share", "Ratio")  # take exactly two numbers
NEWSROOM = (*COMPARISONS, "Average")
_WORKED = ARITHMETIC + NEWSROOM


class CalculationError(InputError):
    """A calculation cannot be read or has no value."""


@dataclass(frozen=True, slots=True)
class Operand:
    """A number, date or phrase. `source` is where the article has it, once that is known."""

    text: str
    source: Quantity | None = field(default=None, compare=False)

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True, slots=True)
class Call:
    """`setting` is Paraphrase's scale letter, or the decimal places of Round and SRound.

    `execute` keeps its value in `worked`, since a candidate's is asked for several times.
    """

    operator: str
    args: tuple["Node", ...]
    setting: str = ""
    worked: Decimal | None = field(default=None, init=False, repr=False, compare=False)

    def __str__(self) -> str:
        # The space keeps Add(5, 100) apart from the number 5,100.
        setting = f",{self.setting}" if self.setting else ""
        return f"{self.operator}({', '.join(map(str, self.args))}{setting})"


Node = Operand | Call


def calls(node: Node) -> Iterator[Call]:
    """The calls of a calculation, in the order in which they are executed."""
    if isinstance(node, Call):
        for arg in node.args:
            yield from calls(arg)
        yield node


def operators_of(node: Node) -> set[str]:
    return {node.operator}.union(*map(operators_of, node.args)) if isinstance(node, Call) else set()


def is_arithmetic(node: Node) -> bool:
    return isinstance(node, Call) and (node.operator in _WORKED or any(map(is_arithmetic, node.args)))


def converts(node: Node) -> bool:
    """Whether its result may be another kind of number than its operands."""
    return not operators_of(node).isdisjoint(("Multiply", "Divide", *COMPARISONS))


def operands(node: Node) -> Iterator[Operand]:
    if isinstance(node, Operand):
        yield node
    else:
        for arg in node.args:
            yield from operands(arg)
