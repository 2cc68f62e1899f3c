"""Columns into rows of numbers, with categories coded and gaps filled."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from algorithms.core.arrays import Floats
from algorithms.core.errors import InputError
from simulator.data.dataset import check_size
from simulator.data.parallel import in_parallel
from simulator.data.readers.cells import Column
from simulator.data.readers.options import Decimal
from simulator.progress import report

_STRIP = 2**17  # cells that are put together at a time, which stay in the cache


def numbers_of(columns: list[Column], chosen: Decimal, usual: Decimal) -> dict[Column, Floats]:
    """A column is read with the decimal mark that it shows itself, else with the others'."""
    shown = {column.mark for column in columns if column.mark} if chosen is Decimal.AUTO else set()
    common = Decimal.AUTO if len(shown) > 1 else next(iter(shown), None)
    numbers = {}
    for done, column in enumerate(columns):
        report(0.95 + 0.05 * done / len(columns), "Reading the columns")
        mark = chosen
        if chosen is Decimal.AUTO:
            mark = column.mark or common or (usual if column.is_plain else Decimal.AUTO)
        numbers[column] = column.numbers(mark)
    return numbers


def features_of(
    columns: list[Column], numbers: dict[Column, Floats], notes: list[str]
) -> tuple[tuple[str, ...], Floats, NDArray[np.uint16]]:
    """The names, the rows with means for missing values, and how many each row lacked."""
    count = len(columns[0].cells)
    check_size(count, sum(1 if c in numbers else c.variety for c in columns))
    names: list[str] = []
    features: list[NDArray[Any]] = []
    lacking: dict[int, NDArray[np.bool_]] = {}  # the rows, for each feature that has gaps
    gaps = np.zeros(count, np.uint16)
    for column in columns:
        if column in numbers:
            missing, coded = np.isnan(numbers[column]), {column.title: numbers[column]}
        else:
            notes.append(f"'{column.title}' becomes a feature of 0 or 1 for each of its values.")
            missing = column.indices < 0
            coded = {
                f"{column.title}={word}": column.indices == index
                for index, word in sorted(enumerate(column.distinct), key=lambda pair: pair[1])
            }
        if missing.all():
            raise InputError(f"Every value of '{column.title}' is missing.")
        if missing.any():
            gaps += missing
            lacking |= dict.fromkeys(range(len(names), len(names) + len(coded)), missing)
        names += coded
        features += coded.values()
    rows = _side_by_side(features)

    def fill(at: int) -> None:
        rows[np.flatnonzero(lacking[at]), at] = features[at][~lacking[at]].mean()

    _for_each(fill, lacking)
    return tuple(names), rows, gaps


def _side_by_side(features: list[NDArray[Any]]) -> Floats:
    is_single = all(feature.dtype == np.float32 for feature in features)
    rows = np.empty((len(features[0]), len(features)), np.float32 if is_single else np.float64)
    height = max(_STRIP // len(features), 1000)

    def fill(first: int) -> None:
        strip = slice(first, first + height)
        np.stack([feature[strip] for feature in features], axis=1, out=rows[strip])

    _for_each(fill, range(0, len(rows), height))
    return rows


def _for_each(work: Callable[[int], None], places: Iterable[int]) -> None:
    with in_parallel(work, places) as done:
        for _ in done:
            report(1, "Reading the columns")
