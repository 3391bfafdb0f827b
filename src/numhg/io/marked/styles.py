"""Cell styles, added to those that a workbook has."""

from copy import deepcopy
from functools import cache

from numhg.io.marked.markup import Node, add, child, children
from numhg.io.marked.notes import COLOURS


class Styles:
    """A style is its index among the workbook's cell formats, as text. None that exists is changed."""

    def __init__(self, root: Node) -> None:
        self.formats, self.fills, self.fonts = (child(root, tag) for tag in ("cellXfs", "fills", "fonts"))
        self.ours = {
            colour.get("rgb"): str(i)
            for i, fill in enumerate(self.fills)
            for colour in children(fill, "patternFill", "fgColor")
            if colour.get("rgb") in COLOURS.values()
        }
        self.coloured, self.wrapped = cache(self._coloured), cache(self._wrapped)

    def _coloured(self, style: str, colour: str) -> str:
        """The user's own fill stays. One from an earlier check gives way."""
        fill = self.formats[int(style)].get("fillId", "0")
        if fill not in self.ours.values() and (fill != "0" or not colour):
            return style
        if (rgb := COLOURS.get(colour)) and rgb not in self.ours:
            add(add(made := add(self.fills, "fill"), "patternFill", patternType="solid"), "fgColor", rgb=rgb)
            self.ours[rgb] = _append(self.fills, made)
        return self._like(style, fillId=self.ours.get(rgb, "0"), applyFill="1")

    def _wrapped(self) -> str:
        style = self._like("0", numFmtId="49", applyNumberFormat="1", applyAlignment="1")  # 49 is Text
        child(self.formats[-1], "alignment").attrib.update({"wrapText": "1", "vertical": "top"})
        return style

    def heading(self, neighbour: str) -> str:
        """Like the heading beside it, or bold where that is plain."""
        if neighbour != "0":
            return neighbour
        child(font := deepcopy(self.fonts[0]), "b").attrib.clear()
        return self._like("0", fontId=_append(self.fonts, font), applyFont="1")

    def _like(self, style: str, **changes: str) -> str:
        made = deepcopy(self.formats[int(style)])
        made.attrib.update(changes)
        return _append(self.formats, made)


def _append(parent: Node, node: Node) -> str:
    parent.append(node)
    parent.set("count", str(len(parent)))
    return str(len(parent) - 1)
