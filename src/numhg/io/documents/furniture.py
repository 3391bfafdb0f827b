"""Take out of an HTML tree what is not the story: what no reader sees, menus, and teasers."""

import re
from collections.abc import Iterable

from numhg.io.documents.blocks import HEADINGS, Node, names_of, text_of
from numhg.quantities.prose.markup import UNSEEN_STYLE, UNSEEN_TAGS
from numhg.quantities.prose.opening import TEASERS_LABEL
from numhg.quantities.prose.style import ends_sentence, is_headline

_NO_TEXT = UNSEEN_TAGS | {
    "svg",
    "iframe",
    "object",
    "button",
    "select",
    "textarea",
    "dialog",
    "video",
    "audio",
}
# Classes whose meaning is a convention, so that their style sheet need not be at hand.
_UNSEEN_CLASS = re.compile(
    r"(?:^|\s)(?:hidden|hide|is-hidden|d-none|invisible|sr-only|visually-?hidden|screen-reader-text"
    r"|(?:text-decoration-)?line-through|strike(?:-?through|out)?|struck|deleted)(?=$|\s)(?!.*\b(?:sm|md|lg|xl)[:-])"
)
_FURNITURE = re.compile(
    r"(?i)(?<![a-z])(?<!no-)(?<!has-)(?<!with-)(?<!tag-)(?<!category-)(?:related|recommend|teaser|promo(?![a-z])|trending|sidebar|recirc"
    r"|most[-_]?(?:read|popular|viewed)|popular(?![-_]vote)"
    r"|(?:more|top|other|latest)[-_]?(?:stories|news|articles|posts)"
    r"|read[-_]?(?:next|also)|(?:see|also)[-_]?(?:also|read)|outbrain|taboola|newsletter|advert|sponsor|ticker"
    r"|comments?(?![a-z]|-open|-closed)|breadcrumb|navigation|complementary|cookie)"
)
_SIZED = re.compile(r"font-size\s*:\s*[\d.]*[1-9][\d.]*(?:px|pt|rem)")
_TEASER_CHARS = 700


def drop_unseen(root: Node) -> None:
    def unseen(node: Node) -> bool:
        style = node.get("style", "")
        # A newsletter's columns have no font size, and the text in them has its own.
        if "font-size" in style and any(_SIZED.search(n.get("style", "")) for n in node.iterdescendants()):
            style = style.replace("font-size", "")
        if node.tag in _NO_TEXT or node.get("hidden") is not None or UNSEEN_STYLE.search(style):
            return True
        # A drop capital is hidden from screen readers only.
        muted = node.get("aria-hidden") == "true" and len(text_of(node)) > 1 and not _holds_story(node)
        return muted or bool(_UNSEEN_CLASS.search(node.get("class", "")))

    _drop(node for node in root.iterdescendants() if node.tag != "body" and unseen(node))


def drop_furniture(root: Node) -> None:
    """A name such as "sidebar" is also given to what holds the story beside one."""
    half = _prose(root) / 2
    _drop(
        node
        for node in root.iterdescendants()
        if (node.tag in ("nav", "aside", "footer") or _FURNITURE.search(names_of(node)))
        and node.tag not in ("body", "main")
        and not (_holds_story(node) or _is_within_a_sentence(node))
        and (node.tag in ("nav", "aside") or _prose(node) <= half)
    )


def drop_teasers(root: Node) -> None:
    """A teaser is a link that stands alone, with any blurb that is boxed or listed with it."""
    labels = [n for n in root.iter(*HEADINGS, "p", "strong", "b") if TEASERS_LABEL.fullmatch(text_of(n))]
    first = next(root.iter(*HEADINGS, "p"), None)  # the story's own headline may link to itself
    teasers = []
    for link in root.iter("a"):
        block = next(
            link.iterancestors(*HEADINGS, "p", "li", "div", "td", "section", "article", "body"), link
        )
        words, whole = text_of(link), text_of(block)
        opens_item = (
            block.tag == "li" and whole.startswith(words) and len(words.split()) > 3 and is_headline(words)
        )
        headed = any(True for _ in link.iter(*HEADINGS[1:]))
        alone = len(words.split()) > 2 and len(words) > 0.8 * len(whole)
        alone &= words == whole or not ends_sentence(whole)
        if (alone or opens_item or headed) and not {block, *link.iter()} & {first} and block.tag != "h1":
            boxed = headed or block.tag in HEADINGS or block.tag in ("li", "div")
            teasers.append(_box(link if headed else block, first) if boxed else block)
    gone = set(teasers)
    # A label that is left with nothing under it would seem to head the story's next paragraph.
    for label in labels:
        if (under := label.getnext()) is None:
            continue
        if under.tag in ("ul", "ol") or (label.tag in HEADINGS and _is_box_of_links(under)):
            teasers += [label, under]
        elif any(node in gone for node in under.iter()):
            teasers.append(label)
    _drop(teasers)


def _is_box_of_links(node: Node) -> bool:
    opens = (link := node.find(".//a")) is not None and text_of(node).startswith(text_of(link))
    return node.tag != "p" and opens and not _holds_story(node)


def _box(node: Node, first: Node) -> Node:
    """The largest element around a link that is still small enough to be one teaser."""
    for parent in node.iterancestors():
        small = len(text_of(parent)) < _TEASER_CHARS and len(parent.findall("p")) < 2
        if (
            not small
            or parent.tag in ("ul", "ol", "body", "main")
            or _holds_story(parent)
            or first in parent.iter()
        ):
            break
        node = parent
    return node


def _holds_story(node: Node) -> bool:
    return bool(
        node.xpath("descendant-or-self::*[self::h1[not(a)] or self::main or @itemprop='articleBody']")
    )


def _is_within_a_sentence(node: Node) -> bool:
    """As a price in a "ticker" is, or a "related" link's words. A teaser stands alone, or after a label."""
    if node.getparent().tag != "p" or ends_sentence(text_of(node)):
        return False
    before = (node.getparent().text if node.getprevious() is None else node.getprevious().tail) or ""
    opened = bool(re.search(r"\b[a-z]+,?\s*\(?$", before[-40:]))
    return opened or (node.tail or "").lstrip()[:1].islower()


def _prose(node: Node) -> int:
    return sum(len(text_of(paragraph)) for paragraph in node.iter("p"))


def _drop(nodes: Iterable[Node]) -> None:
    for node in list(nodes):
        if node.getparent() is not None:
            node.drop_tree()
