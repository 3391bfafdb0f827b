"""See through the HTML, Markdown and mail quoting that exports leave in a text."""

import html
import re

from numhg.quantities.prose.traced import Traced

FRONT_MATTER = re.compile(
    r"\A\s*(?P<fence>---|\+\+\+)[ \t]*\r?\n(?=(?:[ \t]*(?:#[^\n]*)?\r?\n){0,20}[ \t]*[\w\"'.-]+[ \t]*[:=])"
    r"(?P<fields>.*?)^(?:(?P=fence)|\.\.\.)[ \t]*\r?$",
    re.S | re.M,
)
# The style of an element that no reader sees, or sees crossed out.
UNSEEN_STYLE = re.compile(
    r"line-through|display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse)|mso-hide\s*:\s*all"
    r"|(?<![\w-])(?:left|top|text-indent)\s*:\s*-\d{4}"
    r"|(?<![\w-])(?:font-size|opacity)\s*:\s*0(?:\.0+)?(?:px|pt|r?em|%)?\s*(?:[;!\"']|$)",
    re.I,
)
UNSEEN_TAGS = frozenset("del s strike script style template noscript head title nav aside".split())

_TAG = re.compile(r"<(?P<close>/)?(?P<name>[a-z][\w:]{0,20})(?P<rest>(?:\s[^<>]{0,2000})?/?)>", re.I)
_HIDDEN = re.compile(r"""\shidden(?=[\s=/]|$)(?=(?:[^"]*"[^"]*")*[^"]*$)""")
_BLOCKS = frozenset("p div li ul ol blockquote table caption section article header figure hr".split())
_ENCLOSED = {"<!--": "-->", "{--": "--}", "{>>": "<<}", "{% comment %}": "{% endcomment %}"}
_OPENER = re.compile("|".join(map(re.escape, _ENCLOSED)))
_TARGET = r"\((?:[^()\s]|\([^()\s]{0,200}\)){0,2000}(?: \"[^\"\n]{0,200}\")?\)"
_STRUCK = re.compile(r"\{~~[^~]{0,500}~>|~~\}|~~(?=[^\s~])(?:[^~\n]|\n(?!\n)){1,2000}~~|(?:.[\u0335\u0336])+")
_MARKS = re.compile(
    rf"!\[[^\[\]]{{0,300}}\]{_TARGET}|\[(?=[^\[\]]{{1,300}}\]\((?:https?:|[/#.]))|\](?=\((?:https?:|[/#.])){_TARGET}"
    r"|<?(?:https?://|\bwww\.)[^\s<>\"')\]]+>?|\[\^\w{1,20}\]:?|\{[{%][^{}]{0,300}[%}]\}|<!doctype[^<>]{0,200}>"
    r"|\x1b\[[\d;]*m|(?<!\*)\*\*(?!\*)|(?<!\w)\*{3}(?=\w)|(?<=\d)\*{3}"
    r"|\{\+\+|\+\+\}|\xad(?:\n[ \t]*)?|[\u200b\u200e\u200f\u2060\ufeff]",
    re.I,
)
_UNDERLINED = re.compile(r"^(?P<line>[^\n\t|]{0,250}[^\s|])\n *(?:={3,}|(?<![.]\n)-{3,}) *$", re.M)
# A first line in bold, or after a "#" with no space.
_BOLD_LINE = re.compile(
    r"\A\s*(?:\*\*(?=[^*\n]{1,200}[^*\n.:]\*\* *\n)|#+(?=[A-Z][a-z]* [^\n]{1,200}(?<!\.)\n))"
)


def without_markup(text: Traced) -> Traced:
    """No tags, entities, addresses, or struck or hidden words. A heading of any kind now opens with "# "."""
    text = text.sub(r"\r\n?|[\x0b\x0c\x85\u2028\u2029]", "\n").sub(FRONT_MATTER, "")
    # A lone ">" before a figure means "more than".
    quoted = len(re.findall(r"(?m)^ *>", text.text)) > 1
    text = text.sub(r"(?m)^ *(?:> ?)+" if quoted else r"(?m)^ *(?:> ?)+(?<!>(?=[\d$£€]))", "")
    text = text.edited(_comments(text.text))
    text = text.edited(_tags(text.text)).sub(_STRUCK, "").sub(_BOLD_LINE, "# ").sub(_MARKS, "")
    text = text.sub(r"&#?\w{2,8};", lambda found: html.unescape(found[0]))
    text = text.sub(r"[^\S\n\t ]", " ").sub(r"(?m)^ {0,3}#{1,6} +(?=[^\n\t]{1,300}$)", "# ")
    text = text.edited((found.start(), found.start(), "# ") for found in _UNDERLINED.finditer(text.text))
    return text.sub(r"(?m)^ *(?:(?:[-=*_] ?){3,}|#+ *)$", "")


def _comments(text: str) -> list[tuple[int, int, str]]:
    edits, at, last = [], 0, {closer: text.rfind(closer) for closer in _ENCLOSED.values()}
    while found := _OPENER.search(text, at):
        closer, at = _ENCLOSED[found[0]], found.end()
        if at <= last[closer]:
            edits.append((found.start(), at := text.index(closer, at) + len(closer), ""))
    return edits


def _tags(text: str) -> list[tuple[int, int, str]]:
    """What each tag becomes. An unseen element goes whole, but only if it is closed."""
    edits = list[tuple[int, int, str]]()
    opened = dict[str, list[int | None]]()  # for each name, where its open elements start if unseen
    one_line = False  # inside a heading or a table's row
    for tag in _TAG.finditer(text):
        name, (start, end), new = tag["name"].lower(), tag.span(), ""
        if name == "tr" or re.fullmatch("h[1-6]", name):
            one_line = not tag["close"]
            new = "\n" * one_line if name == "tr" else "\n\n# " if one_line else "\n\n"
        elif name in ("td", "th"):
            new = "\t" * bool(tag["close"])
        elif name == "br" or name in _BLOCKS:
            one_line &= name != "table"
            new = " " if one_line else "\n" if name == "br" else "\n\n"
        if one_line and edits:
            edits += [(*gap.span(), " ") for gap in re.compile(r"\s+").finditer(text, edits[-1][1], start)]
        if not tag["close"]:
            unseen = name in UNSEEN_TAGS or UNSEEN_STYLE.search(tag["rest"]) or _HIDDEN.search(tag["rest"])
            opened.setdefault(name, []).append(start if unseen else None)
        elif opened.get(name) and (opening := opened[name].pop()) is not None:
            while edits and edits[-1][1] > opening:
                opening = min(opening, edits.pop()[0])
            start = opening
        edits.append((start, end, new))
    return edits
