"""Plain text and Markdown, either of which may open with front matter."""

import re
import tomllib
from dataclasses import replace
from typing import Any

import yaml
from markdown_it import MarkdownIt

from numhg.io.documents.blocks import blocks_of, parse
from numhg.io.documents.furniture import drop_teasers, drop_unseen
from numhg.io.documents.story import Document, document_of, first_date, line_of
from numhg.quantities.article import MAX_ARTICLE_CHARS, check_text
from numhg.quantities.lexicon import flat
from numhg.quantities.prose import headline_of
from numhg.quantities.prose.markup import FRONT_MATTER

_MAX_MARKDOWN_CHARS = 3 * MAX_ARTICLE_CHARS  # with its links' addresses
_DATES = ("date", "published", "pubdate", "publishdate", "datepublished")


def read_plain(text: str) -> Document:
    """The body is the whole text, so that spans are offsets into the file."""
    check_text(text, "article", MAX_ARTICLE_CHARS)
    front = _front_matter(text)
    if front.headline or not (found := headline_of(text)):
        return replace(front, body=text)
    return replace(front, body=text, headline=found.text, line=text.count("\n", 0, found.start) + 1)


def read_markdown(text: str) -> Document:
    check_text(text, "article", _MAX_MARKDOWN_CHARS)
    front = _front_matter(text)
    # Line breaks are kept, since a headline or a dateline may stand on the line above a paragraph.
    renderer = MarkdownIt("commonmark", {"breaks": True}).enable(["table", "strikethrough"])
    source = re.sub(r"""(?m)^(?:import .* from ["'].*|export const .*)$""", "", front.body)  # of MDX
    root = parse(renderer.render(_without_false_lists(source)))
    drop_unseen(root)
    drop_teasers(root)
    story = document_of(blocks_of(root), front.headline)
    line = front.line or line_of(story.headline, text, len(text) - len(front.body))
    return replace(story, date=front.date, line=line)


def _without_false_lists(source: str) -> str:
    """A sentence that is wrapped before its last number, "2019.", would lose it as a list's marker."""
    listed = {0, *map(int, re.findall(r"(?m)^[ >]*(\d{1,9})\. +\S", source))}
    return re.sub(
        r"(?<=[\w,])(\s*\n[ >]*)(\d{1,9})\.(?=\s|$)",
        lambda found: found[0] if int(found[2]) - 1 in listed else f"{found[1]}{found[2]}\\.",
        source,
    )


def _front_matter(text: str) -> Document:
    """What it says of the story, with the text after it for the body."""
    text = re.sub(r"\r(?!\n)", "\n", text)
    if not (found := FRONT_MATTER.match(text)):
        return Document(text)
    fields = {re.sub("[_-]", "", str(name)).lower(): value for name, value in _fields(found).items()}
    name = next((n for n in ("headline", "title") if isinstance(fields.get(n), str) and fields[n]), "")
    key = re.search(rf"(?im)^\W?{name}\W? *[:=]", found[0]) if name else None
    date = first_date(fields[name] for name in _DATES if name in fields)
    line = text.count("\n", 0, key.end()) + 1 if key else 0
    return Document(text[found.end() :], flat(fields[name]) if name else "", date, line)


def _fields(found: re.Match[str]) -> dict[Any, Any]:
    source = found["fields"]
    try:
        fields = tomllib.loads(source) if found["fence"] == "+++" else yaml.load(source, yaml.BaseLoader)
    except (ValueError, yaml.YAMLError, RecursionError):
        # Most often a title with a colon or a quotation in it, and no quotes around it.
        fields = dict(re.findall(r"(?m)^([\w-]+) *[:=] *(.*?)\s*$", source))
    return (
        {k: v for k, v in fields.items() if not isinstance(v, list | dict)}
        if isinstance(fields, dict)
        else {}
    )
