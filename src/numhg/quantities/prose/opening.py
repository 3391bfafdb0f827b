"""What is no evidence: the story's own headline, its other headings, and teasers for other stories."""

import re
from collections.abc import Iterator, Sequence

from numhg.quantities.dates import read_dateline
from numhg.quantities.prose.style import (
    MAX_LINE,
    ends_sentence,
    is_date,
    is_headline,
    is_masthead,
    is_titled,
    words_of,
)
from numhg.quantities.prose.traced import Traced
from numhg.quantities.prose.wrapping import BULLET, GREETING
from numhg.quantities.records import Span

_OTHER_STORIES = (
    r"(?:related|recommended|popular|trending|top|more|other|latest|similar) "
    r"(?:stories|story|articles?|news|coverage|content|posts|links|reading|headlines|videos?)"
    r"(?: (?:you (?:may|might) (?:also )?like|for you))?"
    r"|related|recommended(?: for you)?|trending(?: now)?|read (?:more|next|also|this)|see also|also read"
    r"|most (?:read|popular|viewed)|you (?:may|might) (?:also )?(?:like|enjoy)|more on this(?: story)?"
    r"|don['’]t miss|further reading|up next|in other news|editor['’]?s['’]? picks"
    r"|what to read next|also in the news|people (?:also|are) read(?:ing)?"
)
TEASERS_LABEL = re.compile(
    rf"(?:{_OTHER_STORIES}|elsewhere|(?:more (?:from|in)|also on)(?: [\w'’]+){{1,4}})\W{{0,3}}", re.I
)
_TEASER = re.compile(
    rf"\W{{0,2}}(?:(?i:{_OTHER_STORIES}|more|watch) ?(?:[:|>»]|[-–—] )|(?:ALSO ON|MORE FROM) [A-Z ]{{1,30}}:"
    rf"|(?i:read also|also read) (?=[A-Z])).{{1,{MAX_LINE}}}"
)
_NAMED_HEADLINE = re.compile(r"# |(?i:(?:headline|hed|title|subject) ?: (?:(?:re|fwd?): )*)")
# The lines that stand around a headline, above the first paragraph.
_LABEL = re.compile(
    r"(?i:\W*(?:for (?:immediate )?release|embargo|(?:press|news|media) (?:release|statement|contact)"
    r"|(?:contact|from|to|cc|sent|slug|author|phone|tel|e-?mail|dec?k|subhead\w*)s?:"
    r"|(?:breaking(?: news)?|exclusive|draft|opinion|analysis)\W*$|\d+ min\w* read$|-+ ?forwarded))"
    r"|(?:By|BY|by) [A-Z][\w.'’-]* [A-Z]|\S+@\S+$|[\d ()+./-]{7,}$"
)
_COVERING = re.compile(r"(?i)\b(?:please|below|attached|here(?: is|['’]s)|draft|photo|image)\b")
_MOST_HEADLINES, _MOST_OPENING_LINES = 3, 20  # a kicker, a headline and a deck


def evidence_only(text: Traced, headline: str = "") -> Traced:
    """`text` has a paragraph a line."""
    lines, wanted = _lines(text.text), words_of(headline)
    headlines, labels = _opening(lines)
    gone = {*headlines, *labels, *_teasers(lines)}
    gone |= {i for i, line in enumerate(lines) if line.text.startswith("# ")}
    body = [i for i in range(len(lines)) if i not in gone]
    # The last line left is all the story that there is.
    gone |= {i for i in body[:-1][:1] if _repeats(lines[i].text, wanted)}
    gone |= {i for i in body[1:] if words_of(lines[i].text) == wanted and is_headline(lines[i].text)}
    text = text.edited((lines[i].start, min(lines[i].end + 1, len(text.text)), "") for i in sorted(gone))
    text = text.sub(rf"(?m)^{BULLET.pattern}|\t$|\n\Z", "")
    if len(wanted) > 2 and is_headline(headline) and text.text.startswith(headline):  # run into the story
        text = text.sub(rf"\A{re.escape(headline)}(?:[.:]| [-–—|])? (?=[A-Z(“\"][^\n]*[a-z][.!?])", "")
    return text


def own_headline(text: str) -> Span | None:
    """Of the headlines above the first paragraph: one marked as such, or else the first that is no kicker.

    A publisher's name comes last.
    """
    lines = _lines(text)
    found = [lines[i] for i in _opening(lines)[0]]
    if not found:
        return None

    def rank(line: Span) -> tuple[bool, ...]:
        words = line.text.removeprefix("# ")
        return is_masthead(words), not _NAMED_HEADLINE.match(line.text), len(line.text.split()) < 3

    line = min(found, key=rank)
    mark = _NAMED_HEADLINE.match(line.text)
    return Span.of(text, line.start + (mark.end() if mark else 0), line.start + len(line.text.rstrip("# ")))


def _repeats(line: str, headline: list[str]) -> bool:
    """Word for word; or but for its figures, if it has no full stop."""
    words = words_of(line)
    if ends_sentence(line):
        return words == headline
    return bool(headline) and re.sub(r"\d+", "0", str(words)) == re.sub(r"\d+", "0", str(headline))


def _lines(text: str) -> list[Span]:
    return [Span.matched(found) for found in re.finditer(r"[^\n]+", text)]


def _opening(lines: Sequence[Span]) -> tuple[list[int], list[int]]:
    """The headlines and the labels above the first paragraph. A dateline among them is neither."""
    marked, unmarked, labels = list[int](), list[int](), list[int]()
    for i, line in enumerate(span.text for span in lines[:_MOST_OPENING_LINES]):
        below = [span.text for span in lines[i + 1 : i + 4]]
        if _NAMED_HEADLINE.match(line) and (line[0] == "#" or (len(line) <= MAX_LINE and lines[i + 1 :])):
            marked.append(i)
        elif is_date(line):
            continue
        elif _is_label(line):
            labels.append(i)
        elif is_headline(line, " ".join(below)) and not (BULLET.match(line) or read_dateline(line)):
            unmarked.append(i)
        elif not (marked or unmarked) and _is_covering_note(line, below):
            continue
        else:
            break
    else:
        # No paragraph follows, so these lines are the story, under a first one that may be set apart.
        unmarked = unmarked[:-1][: not marked]
    if len(unmarked) > _MOST_HEADLINES and not labels:  # a list
        unmarked = unmarked[: not marked]
    return sorted(marked + unmarked), labels


def _is_label(line: str) -> bool:
    return (
        len(line) <= MAX_LINE
        and bool(_LABEL.match(line) or GREETING.fullmatch(line))
        and not ends_sentence(line)
    )


def _is_covering_note(line: str, below: Sequence[str]) -> bool:
    """Such as "Here is the story.", above a line that is plainly its headline."""
    if len(below) < 2 or len(line) > 100 or not (_COVERING.search(line) or _LABEL.match(line)):
        return False
    return below[0].startswith("# ") or (is_titled(below[0]) and is_headline(below[0]))


def _teasers(lines: Sequence[Span]) -> Iterator[int]:
    """A line such as "Read more: ...", or one such as "Related stories" and the items under it."""
    label, above, blurbs = None, "", False
    for i, line in enumerate(span.text for span in lines):
        if i and TEASERS_LABEL.fullmatch(line.removeprefix("# ")):
            label = i
            # Under a heading, if no item is listed or headed, each paragraph is one.
            blurbs = line.startswith("# ") and all(ends_sentence(s.text) for s in lines[i + 1 : i + 2])
        elif label is not None:
            listed = BULLET.match(line) or re.match(r"# |\d\d?[.)] ", line) or not ends_sentence(line)
            blurbs &= not listed
            label = label if listed or blurbs or above.startswith("# ") or is_headline(line) else None
        if label is not None or (len(lines) > 1 and _TEASER.fullmatch(line.removeprefix("# "))):
            yield i
        above = line
