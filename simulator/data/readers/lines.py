"""The lines of a text in a format that has a head, and then one record a line."""

from collections.abc import Callable, Iterator
from io import StringIO

from algorithms.core.errors import InputError
from simulator.data.parallel import in_parallel
from simulator.data.readers.blocks import Block
from simulator.data.readers.cutting import Cut, Form
from simulator.data.readers.layout import Record
from simulator.data.readers.text import BLOCK, SHORT, Text


class Lines:
    """Those that hold anything, each with its number from 1 and without spaces around it."""

    def __init__(self, text: Text, comment: str) -> None:
        self._text, self._comment, self._count = text, comment, 0
        self.comments: list[str] = []

    def __iter__(self) -> Iterator[tuple[int, str]]:
        while line := self._text.take(0):
            yield from self._within(line)

    def rows(
        self,
        record_of: Callable[[int, str], Record],
        form_of: Callable[[list[Record]], Form],
        signs: str = "",
    ) -> tuple[list[Record], list[Block]]:
        """All that follows: in blocks where it has the form of the first rows, else line by line.

        A stretch with any of the `signs` is left to `record_of`.
        """
        records: list[Record] = []
        blocks: list[Block] = []
        while not records and (stretch := self._text.take(SHORT)):
            records += [record_of(*line) for line in self._within(stretch)]
        if not self._text.peek(0):
            return records, blocks
        form = form_of(records)

        def cut_if_plain(stretch: str) -> Cut | None:
            return None if any(s in stretch for s in self._comment + signs) else form.cut(stretch)

        with in_parallel(cut_if_plain, iter(lambda: self._text.take(BLOCK), "")) as cuts:
            for stretch, cut in cuts:
                if cut:
                    blocks.append(cut.at(self._count + 1))
                    self._count += cut.lines
                else:
                    records += [record_of(*line) for line in self._within(stretch)]
        return records, blocks

    def _within(self, stretch: str) -> Iterator[tuple[int, str]]:
        for line in map(str.strip, StringIO(stretch, newline=None)):
            self._count += 1
            if line.startswith(self._comment):
                self.comments.append(line)
            elif line:
                yield self._count, line


def whole_record(line: int, cells: list[str], width: int) -> Record:
    if len(cells) != width:
        raise InputError(
            f"Line {line:,} has {len(cells):,} {'value' if len(cells) == 1 else 'values'}, "
            f"but the file declares {width:,}."
        )
    return Record(line, cells)
