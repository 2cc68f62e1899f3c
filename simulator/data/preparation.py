"""From the data's own units to the scale on which a rule's defaults work, and back."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from algorithms.core.algorithm import Scaling, Space
from algorithms.core.arrays import Floats
from algorithms.core.compiled import kernel
from algorithms.core.errors import InputError
from simulator.data.dataset import LARGEST, Dataset, read_only

_ALIKE = 10  # columns whose spreads lie within this factor are taken to share a unit
_LANES = 256  # the kernels take about this many cells at once, since a short row vectorises badly


@dataclass(frozen=True, eq=False)
class Preparation:
    """A row is `offset + scale * prepared`, unless only its direction or its bits count."""

    offset: Floats
    scale: Floats
    description: str
    normalises: bool = False
    rounds: bool = False  # to 0 or 1

    def apply(self, rows: Floats) -> Floats:
        """Prepare rows, as float32 in C order and read-only."""
        rows = np.asarray(rows)
        if rows.shape[-1:] != self.offset.shape:
            raise InputError(
                f"The rows must have {len(self.offset)} columns, as the data has, "
                f"but their shape is {rows.shape}."
            )
        prepared = np.empty(rows.shape, np.float32)
        if self.normalises:
            zero = _normalise(_cells(rows), 1 / self.scale, prepared.reshape(-1))
            if zero >= 0:
                raise InputError(f"Row {zero + 1:,} is all zeros, so it has no direction.")
        else:
            _rescale(_cells(rows), *self._lanes, prepared.reshape(-1))
        if self.rounds:
            np.greater(prepared, 0.5, out=prepared)
        prepared.flags.writeable = False
        return prepared

    def restore(self, points: Floats) -> Floats:
        """Prepared points in the data's own units."""
        return self.offset + self.scale * np.asarray(points, np.float64)

    @cached_property
    def _lanes(self) -> tuple[Floats, Floats]:
        return _widened(self.offset), _widened(1 / self.scale)


class _Columns(NamedTuple):
    mean: Floats
    spread: Floats  # the standard deviation
    side: Floats  # the highest value less the lowest
    low: Floats


def prepare(dataset: Dataset, space: Space, scaling: Scaling = Scaling.AUTO) -> Preparation:
    """How to prepare `dataset` for a rule that works in `space`."""
    mean, spread, side, _ = columns = _measure(dataset.rows)
    if 0 < side.max() < 1 / LARGEST:  # squares would vanish, and the scale's inverse overflow
        raise InputError(
            f"The data spans only {side.max():.3g}, and the limit is {1 / LARGEST:g}. "
            "Give it in a smaller unit."
        )
    if space in (Space.UNIT_CUBE, Space.BITS):
        return _from_zero_to_one(dataset, columns, space is Space.BITS, scaling)
    standardise = scaling is Scaling.STANDARDISE or (
        scaling is Scaling.AUTO and space is Space.DISTANCE and not _has_shape(dataset, spread)
    )
    unit = np.ones_like(spread)
    if standardise:
        unit = np.where(spread > 0, spread, spread.max() or 1.0)
    if space is Space.DISTANCE:
        size, outcome = (side / unit).max(), "centred, with the longest side scaled to 1"
    elif space is Space.VARIANCE:
        size, outcome = _length(spread / unit), "centred, with the total variance scaled to 1"
    else:
        size = _length(np.append(mean / unit, spread / unit))
        power = "not centred, with the mean squared length scaled to 1"
        outcome = power if space is Space.POWER else "each row has length 1"
        mean = np.zeros_like(mean)
    description = f"{'Columns standardised' if standardise else 'Shape kept'}; {outcome}."
    scale = unit * (size or 1.0)
    return Preparation(read_only(mean), read_only(scale), description, space is Space.DIRECTION)


def _from_zero_to_one(
    dataset: Dataset, columns: _Columns, bits: bool, scaling: Scaling
) -> Preparation:
    low, side = columns.low, columns.side
    # Bits have no shape to keep, but the pixels of a picture share one range of brightness.
    alike = dataset.row_shape is not None or (not bits and _has_shape(dataset, columns.spread))
    if together := scaling is Scaling.KEEP_SHAPE or (scaling is Scaling.AUTO and alike):
        if bits:
            low, side = np.full_like(low, low.min()), low + side - low.min()
        side = np.full_like(side, side.max())
    if bits:  # a column that is always on must not become one that is always off
        always_on = (side == 0) & (low > 0)
        low, side = np.where(always_on, 0, low), np.where(always_on, low, side)
    scale = np.where(side > np.finfo(float).tiny, side, side.max() or 1.0)
    outcome = "the upper half becomes 1 and the rest 0" if bits else "scaled to lie from 0 to 1"
    description = (
        f"{'One range for all columns' if together else 'A range for each column'}; {outcome}."
    )
    return Preparation(read_only(low), read_only(scale), description, rounds=bits)


def _has_shape(dataset: Dataset, spread: Floats) -> bool:
    varying = spread[spread > 0]
    if dataset.spatial or dataset.kind == "cities" or len(varying) < 2:
        return True
    return len(varying) <= 3 and bool(varying.max() <= _ALIKE * varying.min())


def _length(vector: Floats) -> float:
    return float(np.sqrt(np.sum(vector * vector)))


def _measure(rows: Floats) -> _Columns:
    # Sums are taken about the first row, so that a large offset costs no precision.
    first = rows[0].astype(np.float64)
    origin = _widened(first)
    sums = np.zeros((4, len(origin)))
    _accumulate(_cells(rows), origin, *sums)
    total, squares, low, high = sums.reshape(4, -1, len(first))
    shift = total.sum(axis=0) / len(rows)
    variance = np.maximum(squares.sum(axis=0) / len(rows) - shift * shift, 0)
    low, high = low.min(axis=0), high.max(axis=0)
    return _Columns(first + shift, np.sqrt(variance), high - low, first + low)


def _cells(rows: Floats) -> Floats:
    """The rows end to end, in one of the two types for which the kernels are compiled."""
    dtype = np.float32 if rows.dtype == np.float32 else np.float64
    return read_only(np.ascontiguousarray(rows, dtype).reshape(-1))


def _widened(row: Floats) -> Floats:
    return np.tile(row, max(1, _LANES // len(row)))


@kernel
def _accumulate(
    cells: Floats, origin: Floats, total: Floats, squares: Floats, low: Floats, high: Floats
) -> None:
    for start in range(0, len(cells), len(origin)):
        stretch = cells[start : start + len(origin)]
        for lane in range(len(stretch)):
            value = stretch[lane] - origin[lane]
            total[lane] += value
            squares[lane] += value * value
            low[lane] = np.fmin(low[lane], value)
            high[lane] = np.fmax(high[lane], value)


@kernel
def _rescale(cells: Floats, offset: Floats, factor: Floats, prepared: Floats) -> None:
    for start in range(0, len(cells), len(offset)):
        stretch, into = cells[start : start + len(offset)], prepared[start:]
        for lane in range(len(stretch)):
            into[lane] = (stretch[lane] - offset[lane]) * factor[lane]


@kernel
def _normalise(cells: Floats, factor: Floats, prepared: Floats) -> int:
    """Return the first row that has no length, or -1."""
    for start in range(0, len(cells), len(factor)):
        row, into = cells[start : start + len(factor)], prepared[start:]
        squares = 0.0
        for column in range(len(row)):
            squares += (row[column] * factor[column]) ** 2
        if squares == 0:
            return start // len(factor)
        shrink = 1 / np.sqrt(squares)
        for column in range(len(row)):
            into[column] = row[column] * factor[column] * shrink
    return -1
