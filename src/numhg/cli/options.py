"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from numhg.dataset.example import Task
from numhg.llm.demonstrations import FileForm
from numhg.nn.device import choose_device

Data = Annotated[Path, Argument(help="A file of rows: .json, .jsonl, .csv, .tsv, .xlsx or .parquet.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
NewsColumn = Annotated[str | None, Option(metavar="NAME", help="The column that holds the article.")]
HeadlineColumn = Annotated[str | None, Option(metavar="NAME", help="The column that holds the headline.")]
AnswersFile = Annotated[
    Path | None,
    Option("--output", "-o", help="Write .jsonl, .json, .csv, .tsv, .xlsx, or .txt with one result a line."),
]
AnyModel = Annotated[
    str | None, Option(help="In place of the built-in one: a hub name, a folder, or a model on --base-url.")
]
DateColumn = Annotated[
    str | None, Option(metavar="NAME", help="The column that holds the publication date, or none.")
]
TaskOption = Annotated[
    Task | None,
    Option(help="Filling blanks, or whole headlines. The default is fill if the rows have answers."),
]
Seed = Annotated[int, Option(help="The same seed gives the same sample.")]
BaseUrl = Annotated[
    str | None,
    Option(
        metavar="URL",
        help="An OpenAI-compatible server, such as http://localhost:8000/v1. Key: NUMHG_API_KEY.",
    ),
]
Concurrency = Annotated[int, Option(min=1, max=512, help="The most requests to have in flight.")]
OneArticle = Annotated[Path | None, Option(help="One article: text, HTML or .docx; - is standard input.")]
JsonOrText = Annotated[
    bool | None,
    Option(
        "--json/--text",
        help="Print JSON Lines or text. The default is text, but JSON for a file into a pipe.",
    ),
]
PublicationDate = Annotated[
    str | None, Option(metavar="YYYY-MM-DD", help="The publication date, for articles with no dateline.")
]
PromptFormFile = Annotated[
    Path | None, Option(help="The numhg.json of a served model that `numhg train` made.")
]
FormOption = Annotated[
    FileForm, Option("--format", help="TRL's prompt and completion, or LLaMA-Factory's alpaca form.")
]
Recipe = Annotated[Path, Argument(help="A TOML recipe, such as recipes/cpu.toml.")]
RunFolder = Annotated[
    Path | None,
    Option("--output", "-o", help="The run's folder. The default is under runs/, named after the recipe."),
]
OtherModel = Annotated[str | None, Option(help="A hub name or folder, in place of the recipe's model.")]
TrustRemoteCode = Annotated[
    bool, Option("--trust-remote-code", help="Let a model whose recipe asks for it run its own code.")
]
Device = Annotated[
    str | None,
    Option(
        callback=choose_device, help="auto, cpu, cuda or cuda:N. By default, language models take any GPU."
    ),
]
