"""Read one story into its headline, date and body, from a text, Markdown, HTML or .docx file."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path

from numhg.errors import InputError
from numhg.io.documents.story import Document
from numhg.io.opening import encoding_of
from numhg.io.upload import MAX_FILE_BYTES, Source

__all__ = ["Document", "documents_in", "is_document", "read_document", "read_text"]

_PAGES, _MARKDOWN = (".html", ".htm", ".xhtml"), (".md", ".markdown", ".mdx")
_SUFFIXES = (".txt", ".text", *_MARKDOWN, *_PAGES, ".docx")
_UNREADABLE = (".pdf", ".doc", ".rtf", ".odt", ".pages")


def read_document(path: Source) -> Document:
    """A path of "-" is standard input. That, and a file of any other name, is read as plain text."""
    suffix = path.suffix.lower()
    try:
        if suffix in _UNREADABLE:
            raise InputError("save the article as text, Markdown, HTML or .docx")
        if suffix == ".docx":
            from numhg.io.documents.word import read_word

            return read_word(_content(path))
        from numhg.io.documents import page, text

        reader = (
            page.read_page
            if suffix in _PAGES
            else text.read_markdown
            if suffix in _MARKDOWN
            else text.read_plain
        )
        return reader(read_text(path))
    except InputError as error:
        raise error.at(path) from None


def read_text(path: Source) -> str:
    try:
        return (content := _content(path)).decode(encoding_of(content))
    except InputError as error:
        raise error.at(path) from None


def is_document(path: Path) -> bool:
    return path.suffix.lower() in (*_SUFFIXES, *_UNREADABLE) or path == Path("-")


def documents_in(folder: Path) -> Iterator[Path]:
    """At any depth, in order. Hidden files and folders, packages, and Word's lock files are left out."""
    for parent, folders, names in os.walk(folder, onerror=_raise):
        folders[:] = sorted(name for name in folders if name[0] != "." and name != "node_modules")
        paths = (Path(parent, name) for name in sorted(names) if not name.startswith((".", "~$")))
        yield from (path for path in paths if path.suffix.lower() in _SUFFIXES)


def _raise(error: OSError) -> None:
    raise error


def _content(path: Source) -> bytes:
    try:
        if path == Path("-"):
            content = sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
        else:
            with path.open("rb") as file:
                content = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(error.strerror or str(error)) from None
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"over the limit of {MAX_FILE_BYTES // 10**6} MB")
    return content
