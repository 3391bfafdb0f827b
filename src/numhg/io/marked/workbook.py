"""Mark a copy of a workbook, and carry every other part of it over byte for byte.

Saved through openpyxl, it would lose its formulas' results, and its shapes, slicers and chart styles.
"""

import io
import posixpath
import zipfile
from collections.abc import Mapping
from typing import IO, BinaryIO

import openpyxl
from lxml import etree
from openpyxl.utils import absolute_coordinate, quote_sheetname

from numhg.io.marked.markup import RELATION, Node, add, child, children
from numhg.io.marked.notes import Marks
from numhg.io.marked.sheet import mark_sheet
from numhg.io.marked.styles import Styles

_FILTER_NAME = "_xlnm._FilterDatabase"  # LibreOffice finds a sheet's filter by it


class _Package:
    """A workbook's parts. Those that have been opened are written from their trees."""

    def __init__(self, file: IO[bytes]) -> None:
        self.archive, self.opened = zipfile.ZipFile(file), dict[str, Node]()

    def open(self, part: str) -> Node:
        self.opened[part] = self._parse(part)
        return self.opened[part]

    def related(self, part: str, kind: str) -> dict[str, str]:
        """The parts of one kind that `part` points to, by their ids."""
        folder, name = posixpath.split(part)
        if (listing := posixpath.join(folder, "_rels", f"{name}.rels")) not in self.archive.namelist():
            return {}
        return {
            link.get("Id"): posixpath.normpath(posixpath.join("/", folder, link.get("Target"))).lstrip("/")
            for link in self._parse(listing)
            if link.get("Type").endswith(f"/{kind}")
        }

    def save(self, target: BinaryIO) -> None:
        with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as copy:
            for part in self.archive.namelist():
                if part in self.opened:
                    copy.writestr(part, etree.tostring(self.opened[part], encoding="UTF-8", standalone=True))
                else:
                    copy.writestr(part, self.archive.read(part))
        target.write(packed.getbuffer())

    def _parse(self, part: str) -> Node:
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
        return etree.fromstring(self.archive.read(part), parser)


def mark_workbook(target: BinaryIO, source: IO[bytes], sheets: Mapping[str, Marks]) -> None:
    """`sheets` go by their names."""
    values, package = openpyxl.load_workbook(source, read_only=True, data_only=True), _Package(source)
    (main,) = package.related("", "officeDocument").values()
    if not (styled := package.related(main, "styles")):  # a program's bare export, with nothing to lose
        openpyxl.load_workbook(source).save(source := io.BytesIO())
        return mark_workbook(target, source, sheets)
    book, styles = package.open(main), Styles(package.open(*styled.values()))
    for index, entry in enumerate(children(book, "sheets", "sheet")):
        if not (marks := sheets.get(name := entry.get("name"))):
            continue
        part = package.related(main, "worksheet")[entry.get(RELATION)]
        tables = [package.open(table) for table in package.related(part, "table").values()]
        values[name].reset_dimensions()  # some programs write a wrong size
        (header,) = values[name].iter_rows(marks.header, marks.header, values_only=True)
        had = {str(text).strip().casefold(): i for i, text in enumerate(header, 1) if text is not None}
        if area := mark_sheet(package.open(part), tables, marks, had, styles):
            _name_filter(book, index, f"{quote_sheetname(name)}!{absolute_coordinate(area.coord)}")
    package.save(target)


def _name_filter(book: Node, sheet: int, area: str) -> None:
    names = child(book, "definedNames")
    names[:] = [n for n in names if (n.get("name"), n.get("localSheetId")) != (_FILTER_NAME, str(sheet))]
    add(names, "definedName", name=_FILTER_NAME, localSheetId=sheet, hidden=1).text = area
