"""The API's requests and answers, as its OpenAPI description shows them."""

from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import AliasChoices, BaseModel, ConfigDict, Field

from numhg.jobs.results import Check
from numhg.jobs.write import ALTERNATIVES, LEAST_MAX_CHARS, MAX_ALTERNATIVES
from numhg.quantities import Span
from numhg.quantities.blank import MAX_HEADLINE_CHARS
from numhg.verdicts.weigh import Strictness
from numhg.writer.casing import Case
from numhg.writer.drafts import MAX_CHARS

MAX_BATCH, MAX_WRITE_BATCH = 100, 32

_ROWS = "Rows as in a JSON Lines file for the command. Other columns are only carried along."


class Asked(BaseModel):
    """An unknown field is refused, so that a mistyped option is not passed over."""

    model_config = ConfigDict(extra="forbid")


class Text(Asked):
    news: str = Field(
        description="The article.", examples=["A bus overturned on Saturday, killing 11 people."]
    )


class Dated(Asked):
    date: str | None = Field(
        None, description="The publication date, YYYY-MM-DD, for an article with no dateline."
    )


class FillOne(Dated, Text):
    masked_headline: str = Field(
        validation_alias=AliasChoices("masked headline", "masked_headline"),
        description="The headline, with ____ for the number. Also taken as masked_headline.",
        examples=["Bus Crash Kills ____"],
    )


class FillMany(Dated):
    rows: Annotated[list[Any], Field(min_length=1, max_length=MAX_BATCH, description=_ROWS)]


class CheckOptions(Dated):
    strictness: Strictness = Field(
        "normal", description="Lenient gives the fewest false alarms, strict the fewest misses."
    )


class CheckOne(CheckOptions, Text):
    headline: str = Field(description="The headline to check.", examples=["Bus Crash Kills 12"])


class CheckMany(CheckOptions):
    rows: Annotated[list[Any], Field(min_length=1, max_length=MAX_BATCH, description=_ROWS)]


class Named(Asked):
    name: str = Field(
        max_length=255, description="The file's name. Only its ending is used, to tell its kind."
    )


class CheckFile(CheckOptions, Named):
    news_column: str | None = Field(None, description="The column that holds the article.")
    headline_column: str | None = Field(None, description="The column that holds the headline.")
    date_column: str | None = Field(None, description="The column that holds the publication date, or none.")


class WriteOptions(Dated):
    number: str | int | float | Span | None = Field(
        None,
        description='The figure to build on: a text such as "$2.5M", or a span that /api/figures gave.',
    )
    alternatives: int = Field(
        ALTERNATIVES, ge=0, le=MAX_ALTERNATIVES, description="The most other headlines to offer."
    )
    max_chars: int = Field(
        MAX_CHARS, ge=LEAST_MAX_CHARS, le=MAX_HEADLINE_CHARS, description="The longest headline."
    )
    case: Case = Field("title", description="Names and acronyms stay as the article writes them.")


class WriteOne(WriteOptions, Text):
    pass


class WriteMany(WriteOptions):
    rows: Annotated[list[Any], Field(min_length=1, max_length=MAX_WRITE_BATCH, description=_ROWS)]


@dataclass(frozen=True, slots=True)
class CheckRecord(Check):
    findings: str


class Rows(BaseModel):
    rows: list[dict[str, Any]] = Field(
        description="A record for each row, in order. One that failed has `error`."
    )


class Figures(BaseModel):
    figures: list[Span]


class Health(BaseModel):
    version: str
    waiting: dict[str, int] = Field(description="The rows in each queue.")


class Refusal(BaseModel):
    error: str
