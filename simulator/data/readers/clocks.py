"""Columns that only count the rows or tell the time, and so are no features."""

import re
from contextlib import suppress

import numpy as np

from algorithms.core.arrays import Floats, Ints
from algorithms.core.errors import InputError
from simulator.data.readers.cells import Column
from simulator.data.readers.features import numbers_of
from simulator.data.readers.options import Decimal

_KEY = re.compile(r"(\w+ )?id|idx|index|key|unnamed 0")
_COUNTER = re.compile(r"row|no|nr|number|sample|frame|step|year|day")
_CLOCK = re.compile(r"(?:t|(?:elapsed )?time|time ?stamp|sec(?:ond)?s?)(?: (?:in )?(\w+))?")
_SECONDS = {"ms": 1e-3, "msec": 1e-3, "us": 1e-6, "µs": 1e-6, "ns": 1e-9, "min": 60, "h": 3600}


def drop_counters(
    columns: list[Column], numbers: dict[Column, Floats], notes: list[str]
) -> float | None:
    """Take out keys and a leading index or clock, and return the clock's rate if it is even."""
    sample_rate = None
    for column in list(numbers):
        if len(numbers) <= 2:
            break
        leads, name = column is columns[0], column.plain_name
        if not (leads or _KEY.fullmatch(name) or _CLOCK.fullmatch(name)):
            continue
        rows, values = _known(numbers[column])
        if len(rows) < 2:
            continue
        if _is_key(name, values) or (leads and _counts_rows(name, rows, values)):
            what = "numbers the rows"
        elif sample_rate is None and (sample_rate := _sample_rate(name, rows, values)):
            what = f"tells the time, at {sample_rate:g} Hz"
        elif leads and _is_uneven_clock(name, values):
            what = "tells the time"
        else:
            continue
        notes.append(f"'{column.title}' is left out: it only {what}.")
        columns.remove(column)
        del numbers[column]
    return sample_rate


def rate_among(columns: list[Column], chosen: Decimal, usual: Decimal) -> float | None:
    """An even clock makes signals of the features, also where the user has picked those."""
    for column in columns:
        name = column.plain_name
        if column.is_numeric and (column.position == 1 or _CLOCK.fullmatch(name)):
            with suppress(InputError):  # a column that is not learned from may hold anything
                rows, times = _known(numbers_of([column], chosen, usual)[column])
                may_tick = len(rows) > 1 and not _counts_rows(name, rows, times)
                if may_tick and (rate := _sample_rate(name, rows, times)):
                    return rate
    return None


def _known(numbers: Floats) -> tuple[Ints, Floats]:
    """The rows that have a value, and their values."""
    rows = np.flatnonzero(~np.isnan(numbers))
    return rows, numbers if len(rows) == len(numbers) else numbers[rows]


def _is_key(name: str, values: Floats) -> bool:
    if not _KEY.fullmatch(name) or (values % 1).any():
        return False
    return len(np.unique(values)) == len(values)


def _counts_rows(name: str, rows: Ints, values: Floats) -> bool:
    if name == "x" or _CLOCK.fullmatch(name) or values[0] % 1:
        return False
    # Short of a telling name, a few rising numbers or a late start may well be measurements.
    is_doubtful = len(values) < (3 if name else 5) or (name and values[0] > 1)
    if is_doubtful and not _COUNTER.fullmatch(name):
        return False
    return bool((np.diff(values) == np.diff(rows)).all())


def _sample_rate(name: str, rows: Ints, times: Floats) -> float | None:
    """In hertz, if the column is a clock that ticks evenly but for rounding."""
    clock = _CLOCK.fullmatch(name)
    step = (float(times[-1]) - float(times[0])) / int(rows[-1] - rows[0])
    if step <= 0 or not (clock or (not name and len(times) >= 8)):
        return None
    # A few sorted numbers can look even by chance, so they must fit the more closely.
    if np.ptp(times - step * rows) > step * min(1.0, len(times) / 250):
        return None
    return float(f"{1 / step / _SECONDS.get(clock[1] if clock else '', 1):.6g}")


def _is_uneven_clock(name: str, times: Floats) -> bool:
    may_be_temperature = name.partition(" ")[0] == "t"
    return bool(_CLOCK.fullmatch(name) and not may_be_temperature and (np.diff(times) >= 0).all())
