"""Read one article from a text, HTML or .docx file, or from standard input."""

import io
import re
import sys
from pathlib import Path

from numhg.errors import InputError
from numhg.io.upload import MAX_FILE_BYTES, Source

_TITLES = ("Title", "Heading 1")
# A footnote's mark or a power would otherwise run into the number before it.
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def read_document(path: Source) -> str:
    """The article's text. A path of "-" is standard input, read as plain text."""
    try:
        if path == Path("-"):
            content = sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
        else:
            with path.open("rb") as file:
                content = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"{path}: over the limit of {MAX_FILE_BYTES // 10**6} MB")
    suffix = path.suffix.lower()
    if suffix in (".html", ".htm", ".xhtml"):
        return _html(content)
    if suffix == ".docx":
        return _docx(content, path)
    if suffix in (".pdf", ".doc", ".rtf", ".odt"):
        raise InputError(f"{path}: save the article as text, HTML or .docx")
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise InputError(f"{path}: not UTF-8 text; save it again as UTF-8")
    return text


def _html(content: bytes) -> str:
    """The page's main text. Its own headline is left out: that is no evidence for another."""
    import trafilatura

    def raised(found: re.Match[bytes]) -> bytes:
        text = re.sub(rb"<[^<>]*>", b"", found[1]).decode("latin-1")
        plain = text.isascii() and "&" not in text
        return text.translate(_RAISED).encode("ascii", "xmlcharrefreplace") if plain else found[0]

    page = re.sub(rb"(?is)<sup\b[^<>]{0,300}>(.{0,300}?)</sup>", raised, content)
    pruned = ["//h1", "//title", "//nav", "//footer"]
    return trafilatura.extract(page, include_comments=False, prune_xpath=pruned) or ""


def _docx(content: bytes, path: Source) -> str:
    """The paragraphs and tables with all tracked changes accepted, less a title at the top."""
    import docx
    from docx.text.paragraph import Paragraph

    try:
        document = docx.Document(io.BytesIO(content))
    except Exception:  # python-docx passes on whatever its zip and XML readers raise
        raise InputError(f"{path}: not a readable .docx file") from None
    lines: list[str] = []
    last_row = None
    for block in document.element.body.xpath(".//w:p[not(ancestor::w:txbxContent)]"):
        runs = block.xpath(".//w:r[not(ancestor::w:del or ancestor::w:moveFrom or ancestor::w:txbxContent)]")
        text = "".join(
            r.text.translate(_RAISED) if r.rPr is not None and r.rPr.superscript else r.text for r in runs
        )
        row = next(iter(block.xpath("ancestor::w:tr[1]")), None)
        if row is not None and row is last_row:
            lines[-1] += f"\t{text}"
        elif (
            row is not None
            or any(lines)
            or getattr(Paragraph(block, document).style, "name", "") not in _TITLES
        ):
            lines.append(text)
        last_row = row
    return "\n".join(lines)
