"""The even stretches of a long table, cut into columns all at once."""

from collections.abc import Container
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from algorithms.core.arrays import Floats
from simulator.data.readers.blocks import Block, columns_of
from simulator.data.readers.cells import Column
from simulator.data.readers.layout import SAMPLE, Record
from simulator.data.readers.options import Decimal, Options
from simulator.data.readers.scanning import FRACTIONS, WHOLE, WORDS, Aside, Signs, scan
from simulator.data.readers.strings import Cells, as_numbers, holds


class Cut(NamedTuple):
    block: Block  # whose lines count from 0
    lines: int  # with the blank ones

    def at(self, first_line: int) -> Block:
        return self.block._replace(lines=first_line + self.block.lines)


class Form(NamedTuple):
    """What the first rows of a text lead one to expect of the others."""

    delimiter: str
    kinds: list[int]  # of each column
    mark: Decimal
    codes: tuple[str, ...]  # for a missing number
    quote: str = '"'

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

        def kind(column: Column) -> int:
            if column.position - 1 in words or not column.is_bare or column.is_empty:
                return WORDS
            if column.mark is mark and options.decimal in (mark, Decimal.AUTO):
                return FRACTIONS
            return WHOLE if column.is_whole and column.mark is None else WORDS

        return cls(delimiter, list(map(kind, columns)), mark, options.missing)

    def cut(self, stretch: str) -> Cut | None:
        """Nothing, unless each line is blank or has a cell for each column."""
        import pyarrow as pa

        if not stretch.endswith(("\n", "\r")):
            return None
        text, width = np.frombuffer(stretch.encode(), np.uint8), len(self.kinds)
        breaks = (np.count_nonzero(text == ord(end)) for end in "\n\r" if end in stretch)
        room = min(max(map(int, breaks)), len(text) // width + 1)
        values, lines = (
            _pooled(width * room, np.float64).reshape(width, room),
            np.empty(room, np.int32),
        )
        ends, places = _pooled(values.size + 1, np.int32), _pooled(values.size, np.int32)
        aside = Aside(_pooled(len(text), np.uint8), ends, places, _pooled(values.size, np.uint16))
        aside.ends[0] = 0
        mark = "," if self.mark is Decimal.COMMA else "."
        signs = Signs(ord(self.delimiter), ord(self.quote), ord(mark))
        rows, count, kept = scan(text, signs, np.array(self.kinds, np.uint8), values, lines, aside)
        if rows < 0:
            return None

        texts = pa.StringArray.from_buffers(kept, *map(pa.py_buffer, (aside.ends, aside.letters)))
        order = aside.columns[:kept].argsort(kind="stable")
        borders = aside.columns[order].searchsorted(range(width + 1))
        columns: list[Floats | Cells] = list(values[:, :rows])
        kinds = list(self.kinds)
        for at, kind in enumerate(self.kinds):
            own = order[borders[at] : borders[at + 1]]
            if kind == WORDS:
                columns[at] = texts.take(own)
            elif len(own):
                if (numbers := self._numbers(texts.take(own), kind)) is None:
                    kinds[at] = WORDS
                else:
                    columns[at][aside.rows[own]] = numbers
        if kinds != self.kinds:
            return self._replace(kinds=kinds).cut(stretch)
        marks = [self.mark if kind == FRACTIONS else None for kind in kinds]
        return Cut(Block(lines[:rows], columns, marks), count)

    def _numbers(self, cells: Cells, kind: int) -> Floats | None:
        """What was set aside in a column of numbers, if it is gaps, or numbers of that kind."""
        has_commas = self.mark is Decimal.COMMA
        if has_commas and holds([cells], b"."):
            return None
        numbers = as_numbers([cells], self.codes, has_commas)
        return numbers if kind == FRACTIONS or numbers is None or np.isnan(numbers).all() else None


def _pooled(count: int, dtype: type[np.generic]) -> NDArray[Any]:
    """An empty array. Arrow hands out memory again, where numpy would ask for fresh pages."""
    import pyarrow as pa

    return np.frombuffer(pa.allocate_buffer(count * np.dtype(dtype).itemsize), dtype)
