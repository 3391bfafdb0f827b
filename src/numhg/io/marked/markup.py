"""The XML of a workbook's parts."""

from typing import Any

from lxml import etree

Node = Any  # an lxml element

MAIN = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"
RELATION = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"
# Excel refuses a part whose children are out of order. These lists run up to the last that we may add.
_ORDER = {
    "worksheet": "sheetPr dimension sheetViews sheetFormatPr cols sheetData sheetCalcPr sheetProtection "
    "protectedRanges scenarios autoFilter",
    "workbook": "fileVersion fileSharing workbookPr AlternateContent revisionPtr workbookProtection "
    "bookViews sheets functionGroups externalReferences definedNames",
}


def add(parent: Node, tag: str, **attributes: object) -> Node:
    return etree.SubElement(parent, MAIN + tag, {name: str(value) for name, value in attributes.items()})


def children(parent: Node, *path: str) -> list[Node]:
    return list(parent.iterfind("/".join(MAIN + tag for tag in path)))


def child(parent: Node, tag: str, **attributes: object) -> Node:
    """The first such child. If there is none, one with `attributes` is put in its place in the order."""
    if found := children(parent, tag):
        return found[0]
    order = _ORDER.get(etree.QName(parent).localname, "").split()
    earlier = order[: order.index(tag)] if tag in order else []
    places = [i for i, node in enumerate(parent, 1) if etree.QName(node).localname in earlier]
    parent.insert(max(places, default=0), made := add(parent, tag, **attributes))
    return made
