"""A Word document, with its tracked changes accepted."""

import io
import re
from collections.abc import Iterator
from typing import Any

import docx
from docx.oxml.ns import qn
from docx.shared import Pt

from numhg.errors import InputError
from numhg.io.documents.story import RAISED, Block, Document, document_of
from numhg.io.opening import check_unpacked
from numhg.quantities.lexicon import flat

Node = Any  # an element of python-docx's

_MAX_XML_BYTES = 20_000_000
_LARGE = Pt(16)
_GONE = "ancestor::w:del or ancestor::w:moveFrom or ancestor::w:txbxContent or ancestor::w:tr[w:trPr/w:del]"
_UNSEEN = ("strike", "dstrike", "vanish")
_TITLE = re.compile(r"(?i)title|heading 1|(?:.* )?(?:headline|hed)")
_HEADING = re.compile(r"(?i)heading|sub-?(?:title|head)|\bdec?k\b|kicker")


def read_word(content: bytes) -> Document:
    try:
        check_unpacked(file := io.BytesIO(content), _MAX_XML_BYTES)
        document = docx.Document(file)
        return document_of(_Reader(document.styles.element).blocks(document.element.body))
    except InputError:
        raise
    except Exception:  # python-docx passes on whatever its zip and XML readers raise
        raise InputError("not a readable .docx file") from None


class _Reader:
    def __init__(self, styles: Node) -> None:
        self.styles = {style.styleId: style for style in styles.style_lst}

    def blocks(self, parent: Node) -> Iterator[Block]:
        for node in parent:
            if node.tag == qn("w:p"):
                yield self._paragraph(node)
            elif node.tag == qn("w:tr"):
                yield from self._row(node)
            else:  # a table, a content control
                yield from self.blocks(node)

    def _row(self, row: Node) -> list[Block]:
        cells = [(cell, list(self.blocks(cell))) for cell in row.xpath("w:tc | w:sdt/w:sdtContent/w:tc")]
        inner = [block for _, blocks in cells for block in blocks]
        if any(block.kind in ("title", "row") or len(block.text) > 200 for block in inner):  # a page's layout
            return inner
        texts = (flat(" ".join(b.text for b in blocks)) + "\t" * cell.grid_span for cell, blocks in cells)
        return [Block("row", "".join(texts))]

    def _paragraph(self, paragraph: Node) -> Block:
        styles = self._lineage(paragraph.style)
        runs = [
            run
            for run in paragraph.xpath(f".//w:r[not({_GONE})]")
            if not any(self._has(run, styles, name) for name in _UNSEEN)
        ]
        text = "".join(
            r.text.translate(RAISED) if r.rPr is not None and r.rPr.superscript else r.text for r in runs
        )
        names = [style.name_val or "" for style in styles]
        # A long "heading" is a paragraph that was left in that style.
        if len(text) < 250 and any(_TITLE.fullmatch(name) or _HEADING.search(name) for name in names):
            return Block("title" if _TITLE.fullmatch(names[0]) else "heading", text)
        if paragraph.xpath("w:pPr/w:numPr") or any(name.startswith("List") for name in names):
            return Block("item", text)
        bold = all(self._has(run, styles, "b") for run in runs if run.text.strip())
        large = all(
            run.rPr is not None and (run.rPr.sz_val or 0) >= _LARGE for run in runs if run.text.strip()
        )
        return Block("bold" if bold or large else "paragraph", text)

    def _has(self, run: Node, styles: list[Node], name: str) -> bool:
        """A run's own setting, or else that of the nearest style that has one."""
        for holder in (run, *self._lineage(run.style), *styles):
            if (setting := holder.find(f"{qn('w:rPr')}/{qn(f'w:{name}')}")) is not None:
                return setting.get(qn("w:val"), "1") not in ("0", "false", "off")
        return False

    def _lineage(self, name: str | None) -> list[Node]:
        """A style, and those that it is based on."""
        found: list[Node] = []
        while (style := self.styles.get(name)) is not None and style not in found:
            found.append(style)
            name = style.basedOn_val
        return found
