"""The even stretches of a long table, which Arrow cuts into columns all at once."""

from collections.abc import Container
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from algorithms.core.arrays import Floats
from simulator.data.readers.blocks import Block, columns_of
from simulator.data.readers.cells import Column
from simulator.data.readers.delimiter import SPACES
from simulator.data.readers.layout import SAMPLE, Record
from simulator.data.readers.options import Decimal, Options
from simulator.data.readers.strings import Cells, equal

WORDS, WHOLE, FRACTIONS = "string", "int64", "float64"  # what a column is expected to hold
_GAPS = ("", "NA", "NaN", "nan", "?")  # the commonest; any other makes its stretch text
_HEX = (b"0x", b"0X")  # which Arrow would read as whole numbers
_SPACE = ord(" ")


class Cut(NamedTuple):
    block: Block  # whose lines count from 0
    lines: int  # with the blank ones

    def at(self, first_line: int) -> Block:
        return self.block._replace(lines=first_line + self.block.lines)


class Form(NamedTuple):
    """What the first rows of a text lead one to expect of the others."""

    delimiter: str
    kinds: list[str]  # of each column
    mark: Decimal
    codes: tuple[str, ...]  # for a missing number
    quote: str = '"'  # empty in a format that has none

    @classmethod
    def of(
        cls,
        rows: list[Record],
        delimiter: str,
        width: int,
        options: Options,
        words: Container[int] = (),
    ) -> Self:
        """`words` are the columns that stay as they are spelled, even if they hold numbers."""
        columns = columns_of([""] * width, rows[: 2 * SAMPLE], options)
        has_commas = any(column.is_bare and column.mark is Decimal.COMMA for column in columns)
        mark = Decimal.COMMA if has_commas and delimiter != "," else Decimal.POINT

        def kind(column: Column) -> str:
            if column.position - 1 in words or not column.is_bare or column.is_empty:
                return WORDS
            if column.mark is mark and options.decimal in (mark, Decimal.AUTO):
                return FRACTIONS
            return WHOLE if column.is_whole and column.mark is None else WORDS

        return cls(delimiter, list(map(kind, columns)), mark, options.missing)

    def cut(self, stretch: str) -> Cut | None:
        """Nothing, unless each line is blank or has a cell for each column."""
        text, is_quoted = stretch.encode(), bool(self.quote) and self.quote in stretch
        if self.delimiter == SPACES:
            text = _squeezed(text)
        elif is_quoted and f" {self.quote}" in stretch:  # Arrow takes this for a letter
            return None
        words = self._replace(kinds=[WORDS] * len(self.kinds))
        has_hexadecimals = WHOLE in self.kinds and any(s[1] in text and s in text for s in _HEX)
        form = words if has_hexadecimals else self
        columns = form._parsed(text) or (form := words)._parsed(text)
        if columns is None or (
            is_quoted and not _has_a_row_for_each_line(text, columns, self.quote)
        ):
            return None
        count, is_filled = len(columns[0]), _is_filled(columns)
        if not is_filled.all():
            if form.kinds != words.kinds:  # a row of NA is no blank line, as only its text shows
                return words.cut(stretch)
            columns = [column.filter(is_filled) for column in columns]
        cells = [
            column if kind == WORDS else _numbers(column)
            for column, kind in zip(columns, form.kinds, strict=True)
        ]
        marks = [self.mark if kind == FRACTIONS else None for kind in form.kinds]
        return Cut(Block(np.flatnonzero(is_filled), cells, marks), count)

    def _parsed(self, text: bytes) -> list[Cells] | None:
        import pyarrow as pa
        from pyarrow import csv

        types = {str(at): kind for at, kind in enumerate(self.kinds)}
        try:
            table = csv.read_csv(
                pa.py_buffer(text),
                csv.ReadOptions(use_threads=False, block_size=len(text) + 1, column_names=[*types]),
                csv.ParseOptions(
                    delimiter=self.delimiter,
                    quote_char=self.quote or False,
                    ignore_empty_lines=False,
                ),
                csv.ConvertOptions(
                    check_utf8=False,
                    column_types=types,
                    null_values=[*_GAPS, *self.codes],
                    decimal_point="," if self.mark is Decimal.COMMA else ".",
                ),
            )
        except pa.ArrowInvalid:
            return None
        return [column.chunk(0) for column in table.combine_chunks().columns]


def _numbers(column: Cells) -> Floats:
    numbers = column.cast(FRACTIONS, safe=False)
    return np.asarray(numbers.fill_null(np.nan) if numbers.null_count else numbers)


def _is_filled(columns: list[Cells]) -> NDArray[np.bool_]:
    """Which rows hold anything."""
    is_filled = np.zeros(len(columns[0]), np.bool_)
    if any(column.type != WORDS and not column.null_count for column in columns):
        return ~is_filled
    for column in columns:
        is_empty = equal(column, "") if column.type == WORDS else column.is_null()
        is_filled |= ~is_empty.to_numpy(zero_copy_only=False)
        if is_filled.all():
            break
    return is_filled


def _has_a_row_for_each_line(text: bytes, columns: list[Cells], quote: str) -> bool:
    lines = text.count(b"\n") or text.count(b"\r")
    return len(columns[0]) == lines and text.count(quote.encode()) % 2 == 0


def _squeezed(text: bytes) -> bytes:
    """With one space between cells, and none at either end of a line."""
    letters = np.frombuffer(b"\n" + text.replace(b"\t", b" ") + b"\n", np.uint8)
    follows_gap = np.roll(letters <= _SPACE, 1)
    letters = letters[(letters != _SPACE) | ~follows_gap]
    ends_line = np.roll(letters < _SPACE, -1)
    return bytes(letters[(letters != _SPACE) | ~ends_line][1:-1].data)
