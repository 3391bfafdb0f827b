"""A file that came over the network. It stays in memory, so that no article reaches the server's disk."""

import io
import zipfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import IO, Any

from numhg.errors import InputError

MAX_FILE_BYTES = 20_000_000
MAX_UNPACKED_BYTES = 100_000_000


@dataclass(frozen=True, slots=True)
class Upload:
    """It has what the readers use of a Path. Its `name` only tells its kind, and is never opened."""

    name: str
    content: bytes

    def __post_init__(self) -> None:
        # An .xlsx or .docx file is a zip archive, which may hold a thousand times its size.
        parts = []
        with suppress(zipfile.BadZipFile, ValueError, NotImplementedError):
            parts = zipfile.ZipFile(io.BytesIO(self.content)).infolist()
        if sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
            raise InputError(f"{self}: unpacked, it is over the limit of {MAX_UNPACKED_BYTES // 10**6} MB")

    def __str__(self) -> str:
        return self.name

    @property
    def suffix(self) -> str:
        return PurePath(self.name).suffix

    def open(self, mode: str = "r", *, encoding: str | None = None, newline: str | None = None) -> IO[Any]:
        file = io.BytesIO(self.content)
        return file if "b" in mode else io.TextIOWrapper(file, encoding, newline=newline)


Source = Path | Upload
