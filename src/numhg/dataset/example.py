"""A labelled row of NumHG."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from typing import Literal, Self

from numhg.derive.tree import OPERATORS
from numhg.errors import InputError
from numhg.io.columns import Columns
from numhg.io.tables import Row, each_row, first_row
from numhg.quantities import Article, Blank, read_article, read_blank

Task = Literal["fill", "headline"]

LABELLED = Columns(("news", "masked headline", "ans"), ("calculation", "date"))
TASK_COLUMNS: dict[Task, Columns] = {"fill": LABELLED, "headline": Columns(("news", "headline"), ("date",))}


@dataclass(frozen=True, slots=True)
class Example:
    """`calculation` is "" where the file has none. `place` is where the file has the row.

    In the headline task there is no masked headline, and the answer is the whole headline.
    """

    news: str
    masked_headline: str
    answer: str
    calculation: str = ""
    published: date | None = None
    place: str = ""
    task: Task = "fill"

    @classmethod
    def of(cls, row: Row) -> Self:
        task: Task = "headline" if "headline" in row.columns else "fill"
        label = "ans" if task == "fill" else "headline"
        answer, calculation = row.text(label).strip(), row.text("calculation").strip()
        if not answer and label in row.columns:
            raise InputError(f"the {'answer' if task == 'fill' else label} is empty")
        masked = row.text("masked headline")
        return cls(row.text("news"), masked, answer, calculation, row.published(), row.place, task)

    def article(self) -> Article:
        return read_article(self.news, self.published)

    def blank(self) -> Blank | None:
        return read_blank(self.masked_headline) if self.task == "fill" else None

    def read(self) -> tuple[Article, Blank]:
        return self.article(), read_blank(self.masked_headline)

    @property
    def is_copy(self) -> bool:
        """The shared task's split: a row is "copy" where its whole calculation is one Copy."""
        return bool(re.fullmatch(r"Copy\s*\([^()]*\)", self.calculation))

    @property
    def operators(self) -> list[str]:
        """The operators that its calculation names, read from the text so that a broken one counts."""
        named = re.findall(r"([a-z]+)\s*\(", self.calculation.lower())
        return [operator for operator in OPERATORS if operator.lower() in named]


def task_columns(
    path: Path, task: Task | None = None, named: Mapping[str, str | None] | None = None
) -> Columns:
    """The columns of a labelled file. Unless `task` or its own "task" column says, answers mean filling.

    `named` may name the "news" and the "headline" column, which for filling is the masked one.
    """
    named = dict(named or {})
    row = first_row(path, Columns(("news",), ("ans", "task", "masked headline"), {"news": named.get("news")}))
    if not task:
        masked = row.columns.get("masked headline", "headline").casefold() != "headline"
        labelled = "ans" in row.columns or (masked and "headline" not in map(str.casefold, row.values))
        task = "fill" if labelled and row.text("task") != "headline" else "headline"
    if task == "fill" and "headline" in named:
        named["masked headline"] = named.pop("headline")
    return replace(TASK_COLUMNS[task], named=named)


def task_of(columns: Columns) -> Task:
    return "headline" if "headline" in columns.needed else "fill"


def read_examples(path: Path, columns: Columns = LABELLED) -> Iterator[Example]:
    """A labelled file's rows. A bad one is an error, since a figure over the rest would mislead."""
    return each_row(path, columns, Example.of)
