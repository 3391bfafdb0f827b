"""The headings, paragraphs and rows of an HTML tree."""

import re
from collections.abc import Iterator
from typing import Any

from lxml import etree, html

from numhg.io.documents.story import RAISED, Block
from numhg.quantities.lexicon import flat

Node = Any  # an lxml element

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_BLOCKS = frozenset(
    (*HEADINGS, *"p div li ul ol dl dt dd blockquote pre table caption tr td th section article main".split())
) | {"header", "footer", "hgroup", "figure", "figcaption", "address", "details", "summary", "center", "hr"}
_TITLE_NAME = re.compile(r"(?i)(?:^|[\s_-]|mso)(?:headline|title|hed)(?:$|\s)")
_DECK_NAME = re.compile(
    r"(?i)(?:^|[\s_-]|mso)(?:sub-?(?:title|head\w*)|dec?k|kicker|strapline|heading)(?:$|\s)"
)


def parse(markup: str) -> Node:
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    root = etree.fromstring(markup.encode(errors="replace"), parser)
    return html.Element("html") if root is None else root


def names_of(node: Node) -> str:
    return " ".join(node.get(name, "") for name in ("class", "id", "itemprop", "role", "data-testid"))


def text_of(node: Node) -> str:
    return flat(node.text_content())


def blocks_of(node: Node) -> Iterator[Block]:
    if node.tag == "tr" and not _is_layout(node):
        cells = node.iterchildren("td", "th")
        yield Block("row", "\t".join(flat(_inline(cell)) + "\t" * (_span(cell) - 1) for cell in cells) + "\t")
    elif node.tag == "pre":
        yield Block("paragraph", node.text_content())
    elif kind := _heading(node):
        yield Block(kind, _inline(node))
    else:
        run = _spaced(node.text)
        for child in node:
            if child.tag in _BLOCKS or _heading(child) or any(True for _ in child.iter(*_BLOCKS)):
                yield _paragraph(run, node)
                yield from blocks_of(child)
                run = ""
            else:
                run += _inline(child)
            run += _spaced(child.tail)
        yield _paragraph(run, node)


def _heading(node: Node) -> Any:
    """The kind of heading that it is, if any. Pages often mark one by its class alone."""
    names = names_of(node)
    named = (deck := _DECK_NAME.search(names)) or _TITLE_NAME.search(names)
    if node.tag in HEADINGS:
        return "title" if node.tag == "h1" or (named and not deck) else "heading"
    if named and node.tag not in ("html", "body") and len(text_of(node)) < 250 and node.find(".//p") is None:
        return "heading" if deck or any(True for _ in node.iter(*HEADINGS)) else "title"
    return None


def _paragraph(run: str, parent: Node) -> Block:
    text = re.sub(r" *\n *", "\n", re.sub(" +", " ", run))
    if parent.tag == "li" or (parent.tag == "p" and parent.getparent().tag == "li"):
        return Block("item", text)
    bold = flat(" ".join(map(text_of, parent.iterchildren("b", "strong")))) if text.strip() else ""
    return Block("bold" if bold == flat(text) else "paragraph", text)


def _inline(node: Node) -> str:
    if node.tag == "br":
        return "\n"
    text = _spaced(node.text) + "".join(_inline(child) + _spaced(child.tail) for child in node)
    return text.translate(RAISED) if node.tag == "sup" else f" {text} " if node.tag in _BLOCKS else text


def _spaced(text: str | None) -> str:
    """A line break in the source is a space, except where it may part a word."""
    return re.sub(r"(?<=\w-)(\r?\n)\s*|\s+", lambda found: "\n" if found[1] else " ", text or "")


def _is_layout(row: Node) -> bool:
    """Newsletters and old pages set their paragraphs in a table's cells."""
    nested = any(True for _ in row.iter("table", *HEADINGS))
    return nested or any(len(text_of(cell)) > 200 for cell in row) or len(row.getparent()) == len(row) == 1


def _span(cell: Node) -> int:
    return int(span) if re.fullmatch(r"[1-9]\d?", span := cell.get("colspan", "")) else 1
