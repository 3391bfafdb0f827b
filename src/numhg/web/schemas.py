"""The API's requests and answers, as its OpenAPI description shows them."""

from base64 import b64encode
from dataclasses import dataclass
from typing import Any, Self

from pydantic import AliasChoices, Base64Bytes, BaseModel, ConfigDict, Field, model_validator

from numhg.io.marked.notes import Decision
from numhg.jobs.results import Check
from numhg.jobs.write import ALTERNATIVES, LEAST_MAX_CHARS, MAX_ALTERNATIVES
from numhg.quantities import Span
from numhg.quantities.blank import MAX_HEADLINE_CHARS
from numhg.verdicts.finding import Verdict
from numhg.verdicts.weigh import Strictness
from numhg.writer.casing import Case
from numhg.writer.drafts import MAX_CHARS

MAX_BATCH, MAX_WRITE_BATCH = 100, 32

# The examples: each route's runs as it stands.
NEWS = "A bus overturned on Saturday, killing 11 people."
_MASKED, _WRONG = "Bus Crash Kills ____", "Bus Crash Kills 12"
SHEET = f'article,headline\n"{NEWS}",{_WRONG}'


def _rows(most: int, example: dict[str, str]) -> Any:
    description = "Rows as in a JSON Lines file for the command. Other columns are only carried along."
    return Field(
        min_length=1, max_length=most, description=description, examples=[[{"news": NEWS} | example]]
    )


class Asked(BaseModel):
    """An unknown field is refused, so that a mistyped option is not passed over."""

    model_config = ConfigDict(extra="forbid")


class Text(Asked):
    news: str = Field(description="The article.", examples=[NEWS])


class Dated(Asked):
    date: str | None = Field(
        None, description="The publication date, YYYY-MM-DD, for an article with no dateline."
    )


class FillOne(Dated, Text):
    masked_headline: str = Field(
        validation_alias=AliasChoices("masked headline", "masked_headline"),
        description="The headline, with ____ for the number. Also taken as masked_headline.",
        examples=[_MASKED],
    )


class FillMany(Dated):
    rows: list[Any] = _rows(MAX_BATCH, {"masked headline": _MASKED})


class CheckOptions(Dated):
    strictness: Strictness = Field(
        "normal", description="Lenient gives the fewest false alarms, strict the fewest misses."
    )


class CheckOne(CheckOptions, Text):
    headline: str = Field(description="The headline to check.", examples=[_WRONG])


class CheckMany(CheckOptions):
    rows: list[Any] = _rows(MAX_BATCH, {"headline": _WRONG})


def _name(example: str) -> Any:
    description = "The file's name. Only its ending is used, to tell its kind."
    return Field(max_length=255, description=description, examples=[example])


class Named(Asked):
    name: str = _name("story.txt")


class Sheet(Asked):
    name: str = _name("desk.csv")
    news_column: str | None = Field(None, description="The column that holds the article.")
    headline_column: list[str] = Field(
        [], description="The column that holds the headline; it may be repeated."
    )
    date_column: str | None = Field(None, description="The column that holds the publication date, or none.")

    @property
    def named(self) -> dict[str, Any]:
        return {
            "news": self.news_column,
            "headline": self.headline_column,
            "date": self.date_column,
        }


class CheckFile(CheckOptions, Sheet):
    pass


class Claim(BaseModel):
    start: int
    end: int
    text: str
    verdict: Verdict
    reason: str
    sentence: str = ""
    confidence: float | None = None


class Outcome(BaseModel):
    """A check's record, of which other fields are passed over, and what was decided about it."""

    numbers: list[Claim] = []
    suggestion: str | None = None
    error: str | None = None
    decision: Decision | None = None
    final: str | None = None
    final_ok: bool | None = None

    @model_validator(mode="after")
    def _has_its_headline(self) -> Self:
        if self.decision in ("accepted", "edited") and not self.final:
            raise ValueError("an accepted or edited row needs its final headline")
        return self


_DECIDED = {
    "numbers": [
        {
            "start": 16,
            "end": 18,
            "text": "12",
            "verdict": "contradicted",
            "reason": "the article has 11",
            "sentence": NEWS,
        }
    ],
    "decision": "edited",
    "final": "Bus Crash Kills 11",
    "final_ok": True,
}


class Reviewed(Sheet):
    base64: Base64Bytes = Field(description="The file.", examples=[b64encode(SHEET.encode()).decode()])
    results: list[Outcome | None] = Field(
        description="For each row of /api/sheet in turn, its record from the check, or null if it was not "
        "checked. A `decision` is accepted, edited or dismissed. The first two need the `final` headline, "
        "and `final_ok` says whether that passed the check.",
        examples=[[_DECIDED]],
    )


class Survey(BaseModel):
    columns: list[str]
    preview: list[list[str]] = Field(description="The first rows' cells, shortened.")
    chosen: dict[str, list[str]] = Field(description="The columns taken for `news`, `headline` and `date`.")
    notes: list[str] = Field(description="The sheets and rows that were passed over.")
    unclear: dict[str, Any] | None = Field(
        description="Where a column must be named, that error's parts. There are then no rows."
    )
    rows: list[dict[str, Any]] = Field(
        description="Each has `place`, `column`, `news`, `headline` and `date`, or an `error`."
    )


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
    rows: list[Any] = _rows(MAX_WRITE_BATCH, {})


@dataclass(frozen=True, slots=True)
class CheckRecord(Check):
    findings: str


class Rows(BaseModel):
    rows: list[dict[str, Any]] = Field(
        description="A record for each row, in order. One that failed has `error`."
    )


class Story(BaseModel):
    news: str
    headline: str = Field(description="Empty where the file has none.")
    date: str | None


class Figures(BaseModel):
    figures: list[Span]


class Health(BaseModel):
    version: str
    waiting: dict[str, int] = Field(description="The rows in each queue.")


class Refusal(BaseModel):
    error: str
    error_parts: dict[str, Any] | None = Field(None, description="Its `kind`, `cause`, and what it concerns.")
