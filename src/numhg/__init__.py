"""Get the numbers in headlines right: each is a calculation, executed and traced to its article."""

from numhg.errors import InputError, NumhgError
from numhg.jobs.check import Checker, check
from numhg.jobs.fill import Filler, fill
from numhg.jobs.results import Alternative, Check, Fill, Number, RunnerUp, Write
from numhg.jobs.write import Writer, write
from numhg.quantities import Span

__all__ = [
    "Alternative",
    "Check",
    "Checker",
    "Fill",
    "Filler",
    "InputError",
    "Number",
    "NumhgError",
    "RunnerUp",
    "Span",
    "Write",
    "Writer",
    "check",
    "fill",
    "write",
]
