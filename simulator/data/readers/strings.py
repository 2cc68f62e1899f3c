"""Work on whole columns of text, which Arrow holds."""

from itertools import product
from typing import Any
from unicodedata import normalize

import numpy as np

from algorithms.core.arrays import Floats, Ints
from simulator.data.readers.spelling import MISSING

Cells = Any  # an Arrow array of strings

_MISSING_IN_ANY_CASE = [
    "".join(letters) for word in MISSING for letters in product(*({c, c.upper()} for c in word))
]
_TRIAL = 1000  # cells
_POINTS = bytes.maketrans(b",", b".")


def as_words(text: Cells, codes: tuple[str, ...]) -> Cells:
    """Without spaces around the cells, and with null where the value is missing."""
    import pyarrow as pa
    import pyarrow.compute as pc

    words = pc.utf8_trim_whitespace(text)
    missing = pc.is_in(words, pa.array([*_MISSING_IN_ANY_CASE, *codes]))
    return pc.if_else(missing, None, words) if pc.any(missing).as_py() else words


def as_numbers(chunks: list[Floats | Cells], codes: tuple[str, ...], comma: bool) -> Floats | None:
    """The values, with NaN where one is missing, if all are bare numbers with that decimal mark."""
    import pyarrow as pa

    def cast(cells: Cells) -> Any:
        numbers = (_with_points(cells) if comma else cells).cast(pa.float64())
        return numbers.to_numpy(zero_copy_only=False)

    def values(chunk: Floats | Cells) -> Any:
        if isinstance(chunk, np.ndarray):
            return chunk
        if len(chunk) > _TRIAL:  # Arrow would go through all of the cells before it fails
            cast(as_words(chunk[:_TRIAL], codes))
        try:
            return cast(chunk)
        except pa.ArrowInvalid:
            return cast(as_words(chunk, codes))

    try:
        return np.concatenate([np.empty(0), *map(values, chunks)])
    except pa.ArrowInvalid:
        return None


def coded(text: Cells) -> tuple[Cells, Ints]:
    """The distinct cells in the order in which they come, and each one's place there or −1."""
    codes = text.dictionary_encode().combine_chunks()
    return codes.dictionary, np.asarray(codes.indices.fill_null(-1))


def composed(words: Cells) -> Cells:
    """An accent that is written apart from its letter must not make another word."""
    import pyarrow as pa

    if _bytes(words).isascii():
        return words
    return pa.array([word and normalize("NFC", word) for word in words.to_pylist()], pa.string())


def holds(chunks: list[Cells], sign: bytes) -> bool:
    return any(sign in _bytes(chunk) for chunk in chunks)


def equal(cells: Cells, word: str) -> Any:
    """Which of the cells are this word, but for spaces around it."""
    import pyarrow.compute as pc

    return pc.equal(pc.utf8_trim_whitespace(cells), word)


def _with_points(chunk: Any) -> Any:
    """With a point for each comma. The cells keep their lengths, so only their bytes change."""
    import pyarrow as pa

    buffers = [*chunk.buffers()[:2], pa.py_buffer(_bytes(chunk).translate(_POINTS))]
    return pa.Array.from_buffers(chunk.type, len(chunk), buffers, offset=chunk.offset)


def _bytes(chunk: Any) -> bytes:
    return bytes(chunk.buffers()[2] or b"")
