"""What the columns of a table mean: which are features, which is the label, which is a clock."""

import re
from contextlib import suppress
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from algorithms.core.arrays import Floats, Ints
from algorithms.core.errors import InputError, unknown
from simulator.data.dataset import Dataset, check_size, read_only
from simulator.data.outline import FIRST_ROWS, Outline, Role
from simulator.data.parallel import in_parallel
from simulator.data.readers.cells import Column
from simulator.data.readers.options import Decimal, Options
from simulator.progress import report

_LABEL = re.compile(
    r"(true|ground truth)? ?(class(es)?|labels?|target|category|cluster|group|species)"
    r" ?(label|name|id)?"
)
_KEY = re.compile(r"(\w+ )?id|idx|index|key|unnamed 0")
_COUNTER = re.compile(r"row|no|nr|number|sample|frame|step|year|day")
_CLOCK = re.compile(r"(?:t|(?:elapsed )?time|time ?stamp|sec(?:ond)?s?)(?: (?:in )?(\w+))?")
_SECONDS = {"ms": 1e-3, "msec": 1e-3, "us": 1e-6, "µs": 1e-6, "ns": 1e-9, "min": 60, "h": 3600}
_FEW_CATEGORIES = 12  # so few distinct words are categories, unless no word repeats
_MOST_CATEGORIES = 100  # for one-hot coding
_LONGEST_NAME = 60
_STRIP = 2**17  # cells that are put together at a time, which stay in the cache


def interpret(
    columns: list[Column], options: Options, notes: list[str], usual_mark: Decimal = Decimal.POINT
) -> Dataset:
    """Make a dataset of a table. `usual_mark` is for cells such as 1.234 if no other cell tells."""
    named = list(dict.fromkeys(_find(columns, name) for name in options.features))
    free = []
    for done, column in enumerate(columns):
        report(0.9 + 0.05 * done / len(columns), "Reading the columns")
        if column not in named and not column.is_empty and not column.left_out:
            free.append(column)
    label = _label(free, columns, options.label)
    if label:
        notes.append(f"'{label.title}' is the label.")
    naming = next(filter(_is_names, free), None)
    if naming:
        notes.append(f"'{naming.title}' names the rows.")
    if not named:
        notes += [f"'{c.title}' is left out: {c.left_out}." for c in columns if c.left_out]
    candidates = named or [column for column in columns if not column.left_out]
    usable = [c for c in candidates if c not in (label, naming) and _is_usable(c, notes)]
    numbers = _numbers([c for c in usable if c.is_numeric], options.decimal, usual_mark)
    if named:
        others = [column for column in free if column is not label]
        sample_rate = _rate_among(others, options.decimal, usual_mark)
    else:
        sample_rate = _drop_counters(usable, numbers, notes)
    if not usable:
        raise InputError(" ".join(["The table has no column of numbers to learn from.", *notes]))

    features, rows, gaps = _features(usable, numbers, notes)
    kept: Any = slice(None)
    if gaps.any() and options.drop_incomplete:
        notes.append(f"Rows left out for a missing value: {np.count_nonzero(gaps):,}.")
        kept = gaps == 0
    elif gaps.any():
        notes.append(f"Missing cells that take their column's mean: {gaps.sum():,}.")
    roles = {column: Role.FEATURE if column in numbers else Role.CATEGORIES for column in usable}
    roles |= {label: Role.LABEL} if label else {}
    roles |= {naming: Role.NAMES} if naming and naming is not label else {}
    return Dataset(
        rows=read_only(rows[kept]),
        title="Table",
        features=features,
        kind="signals" if sample_rate else "points",
        labels=read_only(_labels(label)[kept]) if label else None,
        label_name=label.title if label else None,
        names=read_only(naming.words[kept]) if naming else None,
        sample_rate=sample_rate,
        missing=int(gaps.sum()),
        notes=tuple(notes),
        columns=tuple(_outline(c, roles.get(c, Role.UNUSED), numbers.get(c)) for c in columns),
    )


def _outline(column: Column, role: Role, numbers: Floats | None) -> Outline:
    cells = tuple(str(cell).strip() for cell in column.cells[:FIRST_ROWS])
    gaps = np.zeros(len(cells), bool)
    if role in (Role.FEATURE, Role.CATEGORIES):
        gaps = column.indices < 0 if numbers is None else np.isnan(numbers)
    first = tuple(gaps[:FIRST_ROWS].tolist())
    return Outline(column.title, column.position, role, cells, first, int(gaps.sum()))


def _plain_name(column: Column) -> str:
    """The name in small letters, with single spaces for punctuation."""
    return re.sub(r"[\W_]+", " ", column.name.lower()).strip()


def is_headed_as_label(column: Column) -> bool:
    return bool(_LABEL.fullmatch(_plain_name(column)))


def _find(columns: list[Column], name: str) -> Column:
    by_name = {str(column.position): column for column in columns}
    by_name |= {column.title.lower(): column for column in reversed(columns)}
    by_name |= {column.title: column for column in reversed(columns)}
    if not (column := by_name.get(name) or by_name.get(name.lower())):
        raise unknown("column", name, (column.title for column in columns))
    return column


def _label(free: list[Column], columns: list[Column], choice: str) -> Column | None:
    if choice != "auto":
        return None if choice in ("none", "") else _find(columns, choice)
    declared = [column for column in free if column.declared_label]
    headed = list(filter(is_headed_as_label, free))
    headed.sort(key=lambda column: not re.search("class|label|target", _plain_name(column)))
    words = list(filter(_is_words, free))
    categorical, short = filter(_is_categorical, words), filter(_is_short, words)
    return next(chain(declared, headed, categorical, short), None)


def _labels(column: Column) -> NDArray[Any]:
    if column.indices.min() >= 0 and column.is_whole:
        return column.distinct.astype(np.float64).astype(np.int64)[column.indices]
    return column.words


def _is_words(column: Column) -> bool:
    return not column.is_numeric and not column.is_dates


def _is_short(column: Column) -> bool:
    return column.variety > 1 and column.longest <= _LONGEST_NAME


def _is_names(column: Column) -> bool:
    """Whether no word comes twice, and most rows have one."""
    if not _is_words(column) or column.variety < column.filled:
        return False
    return 2 * column.filled > len(column.cells) and _is_short(column)


def _is_categorical(column: Column) -> bool:
    distinct = column.variety
    return 1 < distinct < column.filled and distinct <= max(_FEW_CATEGORIES, column.filled / 2)


def _is_usable(column: Column, notes: list[str]) -> bool:
    if column.is_empty:
        if not column.name:
            return False
        why = "no values"
    elif column.is_numeric:
        return True
    elif column.is_dates:
        why = "dates or times of day"
    elif column.variety == 1:
        why = "one word only"
    elif _is_categorical(column) and column.variety <= _MOST_CATEGORIES:
        return True
    else:
        why = "names or free text"
    notes.append(f"'{column.title}' is left out: it holds {why}.")
    return False


def _numbers(columns: list[Column], chosen: Decimal, usual: Decimal) -> dict[Column, Floats]:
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


def _drop_counters(
    columns: list[Column], numbers: dict[Column, Floats], notes: list[str]
) -> float | None:
    """Take out keys and a leading index or clock, and return the clock's rate if it is even."""
    sample_rate = None
    for column in list(numbers):
        if len(numbers) <= 2:
            break
        leads, name = column is columns[0], _plain_name(column)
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


def _rate_among(columns: list[Column], chosen: Decimal, usual: Decimal) -> float | None:
    """An even clock makes signals of the features, also where the user has picked those."""
    for column in columns:
        name = _plain_name(column)
        if column.is_numeric and (column.position == 1 or _CLOCK.fullmatch(name)):
            with suppress(InputError):  # a column that is not learned from may hold anything
                rows, times = _known(_numbers([column], chosen, usual)[column])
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


def _features(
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
    for at, missing in lacking.items():
        rows[np.flatnonzero(missing), at] = features[at][~missing].mean()
    return tuple(names), rows, gaps


def _side_by_side(features: list[NDArray[Any]]) -> Floats:
    is_single = all(feature.dtype == np.float32 for feature in features)
    rows = np.empty((len(features[0]), len(features)), np.float32 if is_single else np.float64)
    height = max(_STRIP // len(features), 1000)

    def fill(first: int) -> None:
        strip = slice(first, first + height)
        rows[strip] = np.array([feature[strip] for feature in features]).T

    with in_parallel(fill, range(0, len(rows), height)) as filled:
        for _ in filled:
            report(1, "Reading the columns")
    return rows
