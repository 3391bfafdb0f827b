"""Show what stands behind a result: the article's sentences with the operands marked, and the steps."""

from collections.abc import Iterator

from rich.table import Table
from rich.text import Text

from numhg.cli.terminal import safe
from numhg.derive.explain import STEP_TITLES, passages
from numhg.io.output import Record
from numhg.quantities import Span, read_article


def facts_table() -> Table:
    facts = Table.grid(padding=(0, 2))
    facts.add_column(style="dim", no_wrap=True)
    facts.add_column(overflow="fold")
    return facts


def add_steps(facts: Table, steps: list[str]) -> None:
    for number, (name, step) in enumerate(zip(STEP_TITLES, steps, strict=True), 1):
        facts.add_row(f"  step {number}", Text.assemble((f"{name}: ", "italic"), safe(step)))


def highlighted_passages(news: str, evidence: list[Record]) -> Iterator[Text]:
    """The operands stand in brackets too, so that they show without colour."""
    article = read_article(news)
    spans = tuple(found for span in evidence if (found := article.source.as_read(Span(**span))))
    for passage in passages(article, spans):
        text, at = Text(), 0
        for span in spans:
            start, end = span.start - passage.start, span.end - passage.start
            if at <= start and end <= len(passage.text):
                text.append(safe(passage.text[at:start])).append(f"[{safe(span.text)}]", "bold green")
                at = end
        yield text.append(safe(passage.text[at:]))
