"""Open a user's file: a text in whichever encoding, or a zip archive within its limits."""

import zipfile
from typing import IO

from charset_normalizer import from_bytes

from numhg.errors import InputError
from numhg.io.upload import Source

NOT_TEXT = "not text in UTF-8, UTF-16 or Windows-1252"
_BLOCK = 1 << 18
_ANY_ARCHIVE_BYTES, _MOST_RATIO = 20_000_000, 25  # prose packs to a third, and a sheet's XML to a tenth


def encoding_of(content: bytes) -> str:
    found = from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0).best()
    if not found or "\0" in str(found):
        raise InputError(NOT_TEXT)
    return "utf-8-sig" if found.encoding == "utf_8" else found.encoding


def open_text(path: Source) -> IO[str]:
    """The first block that is not ASCII tells the encoding, so that a large file is never held whole."""
    with path.open("rb") as file:
        while (block := file.read(_BLOCK)).isascii() and len(block) == _BLOCK:
            pass
        while not block[-1:].isascii() and len(block) < 2 * _BLOCK and (more := file.read(2)):
            block += more  # to the end of a character
    return path.open(encoding=encoding_of(block), newline="")


def check_unpacked(file: IO[bytes], most_xml: float = float("inf")) -> None:
    """Refuse a .docx or .xlsx file that holds far more than its size. It raises what zipfile does."""
    archive = zipfile.ZipFile(file)
    packed = sum(part.compress_size for part in archive.infolist())
    unpacked = sum(part.file_size for part in archive.infolist())
    xml = sum(part.file_size for part in archive.infolist() if "/media/" not in part.filename)
    if unpacked > max(_ANY_ARCHIVE_BYTES, _MOST_RATIO * packed) or xml > most_xml:
        raise InputError(f"unpacked, it is {unpacked // 10**6:,} MB, which is over the limit for its size")
    if archive.testzip():  # a part that is longer than it says
        raise zipfile.BadZipFile
