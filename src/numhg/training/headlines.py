"""Files of headlines to train on: real ones, and written ones that are labelled right or wrong."""

import gzip
import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import NonNegativeInt

from numhg.errors import InputError
from numhg.io.columns import Columns
from numhg.io.tables import Row, read_rows
from numhg.io.upload import Upload
from numhg.quantities import Article, read_article
from numhg.training.recipe import Section, Share


class RealHeadlines(Section):
    """Up to so many of a file's headlines with a number, and without one."""

    file: str
    numbered: NonNegativeInt
    numberless: NonNegativeInt = 0


class HeadlineFiles(Section):
    """`pairs` are in the data folder. `keyed_pairs` are beside the recipe, and name other files' articles.

    `shares` has, by a file's name, the part of its articles to use where that is not all.
    """

    pairs: list[str] = []
    keyed_pairs: list[str] = []
    real: Sequence[RealHeadlines] = []
    shares: dict[str, Share] = {}

    def paths(self, folder: Path, beside: Path) -> list[Path]:
        """Of all the files, each of which must be there."""
        paths = [folder / name for name in self.pairs] + [beside / name for name in self.keyed_pairs]
        for path in (paths := paths + [folder / source.file for source in self.real]):
            if not path.is_file():
                raise InputError(f"{path}: no such file")
        return paths


@dataclass(frozen=True, slots=True)
class Written:
    """A right headline, and perhaps a wrong one whose fault is of this `kind`. `key` names the article."""

    article: Article
    key: str
    right: str
    wrong: str
    kind: str


def read_headlines(path: Path, *needed: str) -> list[Row]:
    source = Upload(path.stem, gzip.decompress(path.read_bytes())) if path.suffix == ".gz" else path
    return list(read_rows(source, Columns(needed or ("news", "headline"), ("date",))))


def article_key(news: str) -> str:
    return hashlib.sha256(news.encode()).hexdigest()[:16]


def read_written(files: HeadlineFiles, folder: Path, beside: Path, real: Iterable[Row]) -> Iterator[Written]:
    """A keyed row whose article is in none of the other files is passed over."""
    whole = {name: read_headlines(folder / name, "news") for name in files.pairs}
    known = {article_key(row.text("news")): row for rows in (real, *whole.values()) for row in rows}
    keyed = [(name, article_key(row.text("news")), row) for name, rows in whole.items() for row in rows]
    for name in files.keyed_pairs:
        keyed += [(name, row.text("article"), row) for row in read_headlines(beside / name, "article")]
    for name, key, row in keyed:
        if key in known and int(key[:4], 16) < 0x10000 * files.shares.get(name, 1):
            article = read_article(known[key].text("news"), known[key].published())
            for pair in row.whole().get("pairs") or ():
                yield Written(article, key, pair["right"], pair.get("wrong", ""), pair.get("kind", ""))
