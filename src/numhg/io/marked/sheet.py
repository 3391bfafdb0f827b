"""Add the marks' columns to one sheet, with colour, a filter and a frozen header."""

import re
from collections.abc import Mapping, Sequence
from copy import deepcopy

from openpyxl.utils import column_index_from_string, get_column_letter
from openpyxl.worksheet.cell_range import CellRange

from numhg.errors import InputError
from numhg.io.marked.markup import Node, add, child, children
from numhg.io.marked.notes import DECISIONS, FINDINGS, Marks, beside, kind
from numhg.io.marked.styles import Styles
from numhg.io.output import XLSX_CELL_CHARS, xml_text

_LAST_COLUMN = 16_384
_KEEP_SPACES = "{http://www.w3.org/XML/1998/namespace}space"

Cells = dict[int, Node]  # by column


def mark_sheet(
    sheet: Node, tables: Sequence[Node], marks: Marks, had: Mapping[str, int], styles: Styles
) -> CellRange | None:
    """`had` gives the header's columns by name. Returns the range of the sheet's filter, if it gets one."""
    rows = _grid(sheet)
    used = [column for _, cells in rows.values() for column, cell in cells.items() if len(cell)]
    merged = [CellRange(node.get("ref")) for node in children(sheet, "mergeCells", "mergeCell")]
    last = max(*used, *(area.max_col for area in merged if area.max_row >= marks.header), 1)
    headings, columns, new = beside(had, marks.rows.values()), {}, dict[int, str]()
    for name, heading in headings.items():
        columns[name] = had.get(heading.casefold()) or last + len(new) + 1
        if columns[name] > last:
            new[columns[name]] = heading
            _set_width(sheet, columns[name], (FINDINGS | DECISIONS)[kind(name)])
    if last + len(new) > _LAST_COLUMN:
        raise InputError("the sheet has no room for more columns")

    row, cells = rows[marks.header]
    style = styles.heading(cells[max(had.values())].get("s", "0"))
    for column, heading in new.items():
        _write(_cell(row, cells, column), heading, style)
    _sort(row, cells)
    first = min(c for n in (marks.header, *marks.rows) for c, cell in rows[n][1].items() if len(cell))
    for number, mark in marks.rows.items():
        row, cells = rows[number]
        if row.get("customHeight") not in ("1", "true"):
            row.attrib.pop("ht", None)  # so that it grows to fit its notes
        for name, text in mark.cells.items():
            _write(_cell(row, cells, columns[name]), text, styles.wrapped())
        for column in range(first, last + len(new) + 1):
            if mark.colour or column in cells:
                cell = _cell(row, cells, column)
                cell.set("s", styles.coloured(cell.get("s", "0"), mark.colour))
        _sort(row, cells)

    area = CellRange(min_col=first, min_row=marks.header, max_col=last + len(new), max_row=max(marks.rows))
    child(sheet, "dimension").set("ref", area.union(CellRange(f"A1:A{max(rows)}")).coord)
    _freeze(sheet, marks.header)
    # A sheet's filter may not cross a table, which has a filter of its own.
    if crossed := [table for table in tables if not CellRange(table.get("ref")).isdisjoint(area)]:
        for table in crossed:
            _widen(table, marks.header, new)
        return None
    return _filter(sheet, area)


def _grid(sheet: Node) -> dict[int, tuple[Node, Cells]]:
    """Rows by number. A row or cell with no address follows the one before it, and is given one."""
    rows, number = {}, 0
    for row in children(sheet, "sheetData", "row"):
        number, column, cells = int(row.get("r") or number + 1), 0, Cells()
        row.set("r", str(number))
        for cell in children(row, "c"):
            letters = cell.get("r", "").rstrip("0123456789")
            column = column_index_from_string(letters) if letters else column + 1
            cell.set("r", f"{get_column_letter(column)}{number}")
            cells[column] = cell
        rows[number] = row, cells
    return rows


def _cell(row: Node, cells: Cells, column: int) -> Node:
    if column not in cells:
        cells[column] = add(row, "c", r=f"{get_column_letter(column)}{row.get('r')}")
    return cells[column]


def _sort(row: Node, cells: Cells) -> None:
    row.attrib.pop("spans", None)
    row[:] = [cells[column] for column in sorted(cells)]


def _write(cell: Node, text: str, style: str) -> None:
    """An inline string is never a formula."""
    address = cell.get("r")
    cell.clear()
    cell.attrib.update({"r": address, "s": style})
    if text:
        cell.set("t", "inlineStr")
        node = add(add(cell, "is"), "t")
        node.set(_KEEP_SPACES, "preserve")
        node.text = re.sub("_(?=x[0-9A-Fa-f]{4}_)", "_x005F_", xml_text(text[:XLSX_CELL_CHARS]))


def _set_width(sheet: Node, column: int, width: int) -> None:
    """Widths are kept for runs of columns, which may not overlap."""
    runs = child(sheet, "cols")
    for run in list(runs):
        if int(run.get("min")) <= column <= int(run.get("max")):
            runs.append(rest := deepcopy(run))
            run.set("max", str(column - 1))
            rest.set("min", str(column + 1))
    add(runs, "col", min=column, max=column, width=width, customWidth=1)
    kept = [run for run in runs if int(run.get("min")) <= int(run.get("max"))]
    runs[:] = sorted(kept, key=lambda run: int(run.get("min")))


def _freeze(sheet: Node, header: int) -> None:
    """What the user has frozen stays so."""
    view = child(child(sheet, "sheetViews"), "sheetView", workbookViewId=0)
    pane = child(view, "pane")
    frozen = pane.attrib if pane.get("state", "").startswith("frozen") else {}
    across, down = (int(float(frozen.get(split, 0))) for split in ("xSplit", "ySplit"))
    if down < header:
        view[:] = []
        view.attrib.pop("topLeftCell", None)
        corner = f"{get_column_letter(across + 1)}{header + 1}"
        active = "bottomRight" if across else "bottomLeft"
        add(view, "pane", xSplit=across, ySplit=header, topLeftCell=corner, activePane=active, state="frozen")


def _filter(sheet: Node, area: CellRange) -> CellRange:
    """A filter that the user has on this header keeps its conditions, which count from its first column."""
    node = child(sheet, "autoFilter", ref=area.coord)
    if (before := CellRange(node.get("ref", area.coord))).min_row == area.min_row:
        area = area.union(before)
        for condition in children(node, "filterColumn"):
            condition.set("colId", str(int(condition.get("colId")) + before.min_col - area.min_col))
    else:
        node.clear()
    node.set("ref", area.coord)
    return area


def _widen(table: Node, header: int, new: Mapping[int, str]) -> None:
    """A plain table takes in the columns that adjoin it, so that they are filtered and sorted with it."""
    area, listed = CellRange(table.get("ref")), child(table, "tableColumns")
    plain = table.get("tableType", "worksheet") == "worksheet" and table.get("headerRowCount") != "0"
    if not (plain and area.min_row == header and area.max_col + 1 in new):
        return
    for heading in new.values():
        add(listed, "tableColumn", id=max(int(column.get("id")) for column in listed) + 1, name=heading)
    listed.set("count", str(len(listed)))
    area.expand(right=len(new))
    table.set("ref", area.coord)
    area.shrink(bottom=int(table.get("totalsRowCount", 0)))
    child(table, "autoFilter").set("ref", area.coord)
