"""One pass over the bytes of even rows, which works out the plain numbers on its way.

The CSV readers of Arrow and numpy alone take as long as pandas does for a whole file. All that is
not a plain number is set aside here as text, so what a cell means is still decided in one place.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from algorithms.core.arrays import Floats, Ints
from algorithms.core.compiled import compact_kernel, kernel

Bytes = NDArray[np.uint8]

WORDS, WHOLE, FRACTIONS = 0, 1, 2  # what a column is expected to hold
_TAB, _LF, _CR, _SPACE, _PLUS, _MINUS, _ZERO, _NINE, _E, _CAPITAL_E = b"\t\n\r +-09eE"
_POWERS = np.array([float(10**power) for power in range(22)])  # each is exact


class Signs(NamedTuple):
    delimiter: int  # a space stands for any run of spaces and tabs
    quote: int
    mark: int


class Aside(NamedTuple):
    """The cells that stay text, end to end as Arrow holds them."""

    letters: Bytes
    ends: Ints  # after a first 0
    rows: Ints
    columns: Ints


@compact_kernel
def scan(
    text: Bytes, signs: Signs, kinds: Bytes, values: Floats, lines: Ints, aside: Aside
) -> tuple[int, int, int]:
    """Fill `values`, which is columns × rows, and the line of each row. `text` ends a line.

    Return the numbers of rows, of lines and of cells set aside, or -1 rows if a line is uneven.
    """
    at, row, line, kept = np.uint64(0), 0, 0, 0
    while at < len(text):
        column, is_empty, kept_before = 0, True, kept
        while True:
            if column == len(kinds) or row == len(lines):
                return -1, 0, 0
            at = _past_padding(text, at, signs)
            start, is_quoted = at, text[at] == signs.quote
            value, is_number = np.nan, False
            if kinds[column] != WORDS:
                value, at = _number(text, at + np.uint64(is_quoted), signs.mark, kinds[column])
                if is_quoted and text[at] == signs.quote:
                    is_quoted, at = False, at + np.uint64(1)
                is_number = not is_quoted and value == value and _ends_cell(text[at], signs)
            if is_number:
                is_empty = False
            elif kinds[column] == WORDS or not _ends_cell(text[start], signs):
                at, end = _copy_cell(text, start, signs, aside.letters, aside.ends[kept])
                if end < 0:
                    return -1, 0, 0
                is_empty &= end == aside.ends[kept]
                aside.rows[kept], aside.columns[kept], aside.ends[kept + 1] = row, column, end
                kept += 1
            values[column, row] = value
            column += 1
            if signs.delimiter == _SPACE:
                at = _past_padding(text, at, signs)
            if _ends_line(text[at]):
                break
            at += np.uint64(signs.delimiter != _SPACE)
        if is_empty:
            kept = kept_before
        elif column < len(kinds):
            return -1, 0, 0
        else:
            lines[row] = line
            row += 1
        is_pair = text[at] == _CR and at + 1 < len(text) and text[at + np.uint64(1)] == _LF
        at, line = at + np.uint64(1 + is_pair), line + 1
    return row, line, kept


@kernel
def _ends_line(byte: int) -> bool:
    return (byte == _LF) | (byte == _CR)


@kernel
def _ends_cell(byte: int, signs: Signs) -> bool:
    is_tab_for_space = (byte == _TAB) & (signs.delimiter == _SPACE)
    return (byte == signs.delimiter) | _ends_line(byte) | is_tab_for_space


@kernel
def _past_padding(text: Bytes, at: np.uint64, signs: Signs) -> np.uint64:
    while text[at] == _SPACE or (text[at] == _TAB and signs.delimiter != _TAB):
        at += np.uint64(1)
    return at


@kernel
def _copy_cell(
    text: Bytes, at: np.uint64, signs: Signs, letters: Bytes, end: int
) -> tuple[np.uint64, int]:
    """Return where the cell ends in the text and in the letters, or -1 for odd quotation."""
    one, is_quoted = np.uint64(1), text[at] == signs.quote
    if is_quoted:
        at += one
        while text[at] != signs.quote or text[at + one] == signs.quote:
            if _ends_line(text[at]):
                return at, -1
            letters[end] = text[at]
            at, end = at + np.uint64(1 + (text[at] == signs.quote)), end + 1
        at += one
    while not _ends_cell(text[at], signs):
        if is_quoted and text[at] != _SPACE:
            return at, -1
        letters[end] = text[at]
        at, end = at + one, end + 1
    return at, end


@kernel
def _digits(text: Bytes, at: np.uint64, number: np.uint64) -> tuple[np.uint64, np.uint64]:
    while _ZERO <= text[at] <= _NINE:
        number, at = number * np.uint64(10) + np.uint64(text[at] - _ZERO), at + np.uint64(1)
    return number, at


@kernel
def _number(text: Bytes, at: np.uint64, mark: int, kind: int) -> tuple[float, np.uint64]:
    """The number that begins here and where it ends. NaN if there is none that is easy to round."""
    one, is_negative = np.uint64(1), text[at] == _MINUS
    first = at + np.uint64(is_negative)
    digits, at = _digits(text, first, np.uint64(0))
    count, places = np.int64(at - first), np.int64(0)
    if kind == FRACTIONS and text[at] == mark:
        first = at + one
        count -= digits == 0 and count > 0
        digits, at = _digits(text, first, digits)
        places = np.int64(at - first)
        count += places
    if not 0 < count <= (19 if kind == FRACTIONS else 15):
        return np.nan, at
    if kind == FRACTIONS and (text[at] == _E or text[at] == _CAPITAL_E):
        sign = text[at + one]
        first = at + np.uint64(1 + ((sign == _MINUS) | (sign == _PLUS)))
        exponent, at = _digits(text, first, np.uint64(0))
        if not 0 < at - first <= 3:
            return np.nan, at
        places += np.int64(exponent) if sign == _MINUS else -np.int64(exponent)
    return (1.0 - 2.0 * is_negative) * _shifted(digits, places), at


@kernel
def _shifted(digits: np.uint64, places: np.int64) -> float:
    """digits / 10^places, rounded as `float` does it, or NaN."""
    if abs(places) >= len(_POWERS):
        return np.nan
    rounded, power = float(digits), float(_POWERS[abs(places)])
    if digits <= np.uint64(2**53):  # both are exact, so the result is rounded only once
        return rounded / power if places >= 0 else rounded * power
    if places < 0:
        return np.nan
    # The remainder of the division is worked out exactly (Dekker 1971), and divided in its turn.
    quotient = rounded / power
    (a, b), (c, d), product = _halves(quotient), _halves(power), quotient * power
    remainder = (rounded - product) - (((a * c - product) + a * d + b * c) + b * d)
    return quotient + (remainder + float(np.int64(digits - np.uint64(rounded)))) / power


@kernel
def _halves(number: float) -> tuple[float, float]:
    """Two numbers of 26 bits that add up to it, so that their products are exact."""
    spread = number * (2**27 + 1)
    high = spread - (spread - number)
    return high, number - high
