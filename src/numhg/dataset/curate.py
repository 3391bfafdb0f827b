"""Curate labelled rows: near-duplicates out, the share of Copy rows set, splits by article."""

import random
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from numhg.dataset.audit import audit
from numhg.dataset.example import Example
from numhg.dataset.labels import plainest
from numhg.errors import InputError, needs_extra
from numhg.io.tables import Row
from numhg.quantities.dates import read_dateline

SIMILARITY = 0.7  # the share of three-word runs at which two articles count as one
_PERMUTATIONS = 64


def article_groups(articles: Sequence[str], similarity: float = SIMILARITY) -> list[int]:
    """For each article, the index of the first that is the same story, directly or through others."""
    with needs_extra("data"):
        from datasketch import MinHash, MinHashLSH

    # The index only proposes pairs, generously. Their exact overlap decides.
    index = MinHashLSH(similarity * 0.7, _PERMUTATIONS)
    empty, groups, exact = MinHash(_PERMUTATIONS), list(range(len(articles))), dict[str, int]()

    def root(i: int) -> int:
        while groups[i] != i:
            i = groups[i]
        return i

    for i, article in enumerate(articles):
        if (first := exact.setdefault(article, i)) != i:
            groups[i] = first
            continue
        runs, sketch = _runs(article), empty.copy()
        sketch.update_batch([run.encode(errors="replace") for run in runs])
        for other in index.query(sketch):
            if root(other) != root(i):
                theirs = _runs(articles[other])
                if len(runs & theirs) >= similarity * len(runs | theirs):
                    low, high = sorted((root(i), root(other)))
                    groups[high] = low
        index.insert(i, sketch)
    return [root(i) for i in groups]


def _runs(article: str) -> set[str]:
    dateline = read_dateline(article)
    words = re.findall(r"\w+", article[dateline[0].end if dateline else 0 :].casefold())
    return {" ".join(words[i : i + 3]) for i in range(max(1, len(words) - 2))}


@dataclass(frozen=True, slots=True)
class Deduplicated:
    """`dropped` pairs each row that went with the reason."""

    kept: list[Row]
    dropped: list[tuple[Row, str]]

    @classmethod
    def of(cls, rows: Sequence[Row], similarity: float = SIMILARITY) -> Self:
        """Keep the first sound row of each story. Two blanks with different answers are two rows."""
        sound, dropped, first = [], [], dict[tuple[int, str], Row]()
        for row in rows:
            if fault := audit(row):
                dropped.append((row, f"{fault.kind}: {fault.reason}"))
            else:
                sound.append(row)
        for row, group in zip(
            sound, article_groups([r.text("news") for r in sound], similarity), strict=True
        ):
            earlier = first.setdefault((group, row.text("ans").strip().replace(",", "")), row)
            if earlier is not row:
                dropped.append((row, f"duplicate: of {earlier.place}"))
        return cls(list(first.values()), dropped)


def rebalance(examples: Sequence[Example], copy_share: float, rows: int | None, seed: int) -> list[int]:
    """The indices of a sample with that share of Copy rows: `rows` of them, or as many as can be."""
    copies, others = list[int](), list[int]()
    for i, example in enumerate(examples):
        (copies if _only_copies(example) else others).append(i)
    shares = ((copies, copy_share), (others, 1 - copy_share))
    most = min(int(len(pool) / share + 1e-9) for pool, share in shares if share)
    if (rows or 1) > most:
        raise InputError(
            f"{len(copies):,} Copy rows and {len(others):,} others make at most {most:,} rows "
            f"with a Copy share of {copy_share:g}"
        )
    rng, total = random.Random(seed), rows or most
    count = round(total * copy_share)
    return sorted(rng.sample(copies, count) + rng.sample(others, total - count))


def _only_copies(example: Example) -> bool:
    if example.task == "fill" and example.calculation:
        return example.is_copy
    found = plainest(example)
    return bool(found) and all(d.calculation.operator == "Copy" for d in found)


def split(articles: Sequence[str], sizes: Sequence[float], seed: int) -> list[list[int]]:
    """The indices of a part for each of `sizes` (a share, or a number of rows), then of the rest.

    An article and its near-duplicates stay on one side, so a part may be a few rows over.
    """
    members = defaultdict(list)
    for i, group in enumerate(article_groups(articles)):
        members[group].append(i)
    stories = list(members.values())
    random.Random(seed).shuffle(stories)
    parts = []
    for size in sizes:
        part = list[int]()
        while stories and len(part) < (size * len(articles) if size < 1 else size):
            part += stories.pop()
        parts.append(sorted(part))
    if not stories:
        raise InputError(f"{len(articles):,} rows are too few: none would be left to train on")
    return [*parts, sorted(i for story in stories for i in story)]
