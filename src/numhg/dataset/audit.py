"""Check a data set's labels against its articles, and describe it."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any, Literal

from numhg.dataset.example import Example, read_examples
from numhg.dataset.labels import FaultKind, LabelError, derivations_of
from numhg.errors import InputError
from numhg.io.columns import Columns
from numhg.io.tables import Row


@dataclass(frozen=True, slots=True)
class Fault:
    kind: FaultKind | Literal["bad row"]
    reason: str


def audit(row: Row) -> Fault | None:
    """What is wrong with a row's label, if anything."""
    try:
        example = Example.of(row)
        derivations_of(example, example.article())
    except InputError as error:
        return Fault(error.kind if isinstance(error, LabelError) else "bad row", str(error))
    return None


def statistics(path: Path, news_column: str | None = None) -> dict[str, Any]:
    """A row counts under each operator that its calculation uses."""
    articles, lengths, operators, kinds = set(), [], Counter[str](), Counter[str]()
    for example in read_examples(path, Columns(("news",), ("calculation",), {"news": news_column})):
        articles.add(hash(example.news))
        lengths.append(len(example.news.split()))
        operators.update(example.operators)
        if example.calculation:
            kinds["copy" if example.is_copy else "reasoning"] += 1
    return {
        "rows": len(lengths),
        "articles": len(articles),
        "median words": round(median(lengths)),
        "most words": max(lengths),
        "copy rows": kinds["copy"],
        "reasoning rows": kinds["reasoning"],
        "operators": dict(operators.most_common()),
    }
