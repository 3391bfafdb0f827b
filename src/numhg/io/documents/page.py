"""A web page."""

import re
import warnings
from dataclasses import replace

import css_inline

from numhg.io.documents.blocks import HEADINGS, Node, blocks_of, parse, text_of
from numhg.io.documents.furniture import drop_furniture, drop_teasers, drop_unseen
from numhg.io.documents.story import RAISED, Document, document_of, first_date, line_of
from numhg.quantities.prose.style import is_masthead, words_of

_FEW_LINKS = 15  # a page with no more is a story and little else
_HOME_LINK = ".//a[@href='/' or @rel='home'] | ancestor::a[@href='/' or @rel='home']"
_DATES = (
    "//meta[@property='article:published_time' or @itemprop='datePublished' or @name='date']/@content",
    "//time[@itemprop='datePublished' or @pubdate]/@datetime",
)


def read_page(markup: str) -> Document:
    root = parse(_styled(markup))
    titles = [*root.xpath("//meta[@property='og:title']/@content"), *map(text_of, root.xpath("//head/title"))]
    dates = [date for path in _DATES for date in root.xpath(path)]
    dates += re.findall(r'"datePublished"\s*:\s*"([^"]{8,40})"', markup)
    drop_unseen(root)
    plain = len(root.findall(".//a")) <= _FEW_LINKS
    drop_furniture(root)
    drop_teasers(root)
    article = _article(root)
    headline = _headline(root, article, titles)
    content = article if article is not None else root if plain else _main_text(root)
    story = document_of(blocks_of(content), headline)
    # A page's title may end in the name of its site.
    headline = story.headline or next((re.split(r" [|·–—-] (?=[^|]*$)", t)[0] for t in titles), "")
    line = line_of(headline, markup, max(markup.lower().find("<body"), 0))
    return replace(story, headline=headline, date=first_date(dates), line=line)


def _styled(markup: str) -> str:
    """The page with its own style sheets applied to its elements. None is fetched."""
    try:
        return css_inline.inline(markup, link_tags="remove", media_type="screen")
    except css_inline.InlineError:  # a browser too shows a page whose styles are broken
        return markup


def _article(root: Node) -> Node | None:
    """The element that the page marks as its story, if that has the story's share of the text."""
    marked = root.xpath("//article | //*[@itemprop='articleBody']")
    sizes = {node: sum(len(text_of(p)) for p in node.iter("p")) for node in (root, *marked)}
    headed = [node for node in marked if node.find(".//h1") is not None and sizes[node]]
    large = [node for node in marked if sizes[node] > 0.4 * sizes[root]]
    return headed[0] if headed else max(large, key=sizes.__getitem__, default=None)


def _headline(root: Node, article: Node | None, titles: list[str]) -> str:
    """A first heading may be the site's name, so one that the page's title repeats is taken before it.

    One that is plainly the site's is taken out of the page.
    """
    named = [" ".join(words_of(title)) for title in titles]

    def rank(heading: Node) -> tuple[bool, ...]:
        words = words_of(text_of(heading))
        inside = article is not None and article in heading.iterancestors()
        return (
            inside and heading.tag == "h1",
            len(words) > 2,
            any(" ".join(words) in title for title in named),
        )

    headings = [
        h for h in root.iter(*HEADINGS) if 0 < len(text_of(h)) < 250 and (h.tag == "h1" or all(rank(h)[1:]))
    ]
    if (best := max(headings, key=rank, default=None)) is None:
        return ""
    story = root.find(".//main") if article is None else article
    apart = story is not None and story not in best.iterancestors() and story.xpath(".//h2")
    is_sites = (apart and (not rank(best)[1] or best.xpath(_HOME_LINK))) or (
        is_masthead(text_of(best)) and best.xpath("following::*[self::h2 or self::h3]")
    )
    if is_sites:
        best.drop_tree()
        return ""
    return " ".join(block.text for block in blocks_of(best)).strip()


def _main_text(root: Node) -> Node:
    with warnings.catch_warnings(action="ignore"):  # urllib3's, of proxies that nothing here uses
        import trafilatura

    for raised in root.iter("sup"):
        raised.text, raised[:] = raised.text_content().translate(RAISED), []
    return parse(trafilatura.extract(root, include_comments=False, output_format="html") or "")
