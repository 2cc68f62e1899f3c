"""A text that is read stretch by stretch, so that a long one is never in memory whole."""

import re
from codecs import IncrementalDecoder, getincrementaldecoder
from io import SEEK_END, BytesIO
from math import inf
from pathlib import Path
from typing import BinaryIO, Self

from algorithms.core.errors import InputError
from algorithms.core.limits import MAX_COLUMNS
from simulator.data.readers.size import HEAD
from simulator.progress import report

BLOCK = 2**21  # characters that are cut into cells at a time
EDGE = 2**13  # characters at either end of a table, at least, that are read line by line
SHORT = 2**18  # characters; so short a text is quicker to read line by line
LONGEST_LINE = 1000 * MAX_COLUMNS
_PIECE = 2**16  # bytes
_LINE_END = re.compile(r"\n|\r(?=[^\n])")
# The likeliest first. A table has too few words for a guess among all code pages: that takes
# "°C" for Chinese.
_ENCODINGS = ["utf_8", "utf_32", "utf_16", "cp1252", "latin_1"]
_NOT_TEXT = "The file is not text in one encoding. If it is a table, save it as CSV in UTF-8."


class Text:
    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._decoder: IncrementalDecoder | None = None  # while all is ASCII, which tells nothing
        self._size = file.seek(0, SEEK_END)
        file.seek(0)
        self._ahead = ""  # decoded, and not yet taken

    @classmethod
    def of(cls, content: bytes) -> Self:
        return cls(BytesIO(content))

    def peek(self, size: int, sparing: int = 0) -> str:
        """Whole lines of about `size` characters, but none that begins in the last `sparing`."""
        while len(self._ahead) <= size + sparing and self._read(size + sparing - len(self._ahead)):
            pass
        if (size := min(size, len(self._ahead) - sparing)) < 0:
            return ""
        while not (end := _LINE_END.search(self._ahead, size)):
            if len(self._ahead) - size > LONGEST_LINE:
                raise InputError(
                    f"A line has over {LONGEST_LINE:,} characters, "
                    f"and the limit is {MAX_COLUMNS:,} columns."
                )
            if not self._read(len(self._ahead) - size):
                return self._ahead
        return self._ahead[: end.end()]

    def take(self, size: int, sparing: int = 0) -> str:
        """What `peek` shows, which then has been read. At the end, nothing."""
        stretch = self.peek(size, sparing)
        self._ahead = self._ahead[len(stretch) :]
        return stretch.rstrip("\x1a")

    def rest(self) -> str:
        return "".join(iter(lambda: self.take(BLOCK), ""))

    def count(self, byte: bytes) -> int:
        """How often the whole file holds it."""
        place, found = self._file.tell(), 0
        self._file.seek(0)
        while piece := self._file.read(BLOCK):
            found += piece.count(byte)
        self._file.seek(place)
        return found

    def _read(self, size: int) -> bool:
        is_first, piece = self._file.tell() == 0, self._file.read(size + _PIECE)
        report(0.8 * self._file.tell() / (self._size or 1), "Reading the rows")
        if self._decoder is None and not piece.isascii():
            piece += self._file.readline(LONGEST_LINE)
            self._decoder = getincrementaldecoder(_encoding(piece))()
        try:
            decoded = self._decoder.decode(piece) if self._decoder else piece.decode()
        except UnicodeError:
            raise InputError(_NOT_TEXT) from None
        if "\0" in decoded:
            raise InputError(_NOT_TEXT)
        self._ahead += decoded.removeprefix("\ufeff") if is_first else decoded
        return bool(piece)


def _encoding(sample: bytes) -> str:
    from charset_normalizer import from_bytes

    sample += bytes(-len(sample) % 4)  # a character may take four bytes
    readings = from_bytes(sample, cp_isolation=_ENCODINGS, threshold=inf)
    return min((each.encoding for each in readings), key=_ENCODINGS.index, default="utf_8")


def text_of(path: Path) -> str:
    with path.open("rb") as file:
        return Text(file).rest()


def head_of(path: Path) -> str:
    """The beginning, which may end within a line, without a look at the rest."""
    with path.open("rb") as file:
        return Text.of(file.read(HEAD)).rest()
