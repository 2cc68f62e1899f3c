"""Rows into columns, whether they were read one by one or cut in blocks."""

from bisect import bisect
from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Floats, Ints
from simulator.data.dataset import check_size
from simulator.data.parallel import in_parallel
from simulator.data.readers.cells import Column
from simulator.data.readers.layout import Record
from simulator.data.readers.options import Decimal, Options
from simulator.data.readers.strings import Cells, as_numbers, holds
from simulator.progress import report


class Block(NamedTuple):
    lines: Ints  # of each row, from 1
    columns: list[Floats | Cells]  # numbers, with NaN for a missing one, or text
    marks: Sequence[Decimal | None] = ()  # with which each column's numbers were written


def columns_of(
    names: list[str],
    records: list[Record],
    options: Options,
    blocks: Sequence[Block] = (),
) -> list[Column]:
    """A column for each name, with the rows of the records and the blocks in the file's order."""
    import pyarrow as pa

    check_size(len(records) + sum(len(block.lines) for block in blocks), len(names))
    ordered, start = [], 0
    for block in (block for block in blocks if len(block.lines)):
        stop = bisect(records, block.lines[0], key=lambda record: record.line)
        ordered += [_block_of(records[start:stop]), block] if stop > start else [block]
        start = stop
    if records[start:]:
        ordered.append(_block_of(records[start:]))
    lines = np.concatenate([block.lines for block in ordered])

    def place(row: int) -> str:
        return f"line {lines[row]:,}"

    def column(at: int) -> Column:
        chunks = [
            block.columns[at] if at < len(block.columns) else pa.repeat("", len(block.lines))
            for block in ordered
        ]
        mark = next((b.marks[at] for b in blocks if at < len(b.marks) and b.marks[at]), None)
        cells, shown = _joined(chunks, mark, options.missing)
        return Column(names[at], at + 1, cells, place, options.missing, known_mark=shown)

    if not blocks:
        return list(map(column, range(len(names))))
    columns = []
    with in_parallel(column, range(len(names))) as made:
        for at, joined in made:
            report(0.8 + 0.1 * at / len(names), "Reading the columns")
            columns.append(joined)
    return columns


def _joined(
    chunks: list[Floats | Cells], mark: Decimal | None, codes: tuple[str, ...]
) -> tuple[Floats | Cells, Decimal | None]:
    """Numbers and their mark, if some chunks are numbers and the others agree. Else text."""
    import pyarrow as pa

    texts = [chunk for chunk in chunks if not isinstance(chunk, np.ndarray)]
    if len(texts) < len(chunks) and (mark is Decimal.POINT or not holds(texts, b".")):
        numbers = as_numbers(chunks, codes, mark is Decimal.COMMA)
        if numbers is not None:
            return numbers, mark
    spelled = [_spelled(c, mark) if isinstance(c, np.ndarray) else c for c in chunks]
    return pa.chunked_array(spelled, pa.string()), None


def _spelled(numbers: Floats, mark: Decimal | None) -> Cells:
    import pyarrow as pa
    import pyarrow.compute as pc

    known = pa.array(numbers, mask=np.isnan(numbers))
    cells = (known if mark else known.cast(pa.int64())).cast(pa.string())
    return pc.replace_substring(cells, ".", ",") if mark is Decimal.COMMA else cells


def _block_of(records: list[Record]) -> Block:
    import pyarrow as pa

    cells = zip_longest(*(record.cells for record in records), fillvalue="")
    lines = np.array([record.line for record in records])
    return Block(lines, [pa.array(column, pa.string()) for column in cells])
