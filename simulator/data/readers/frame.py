"""Tables whose columns have types: numpy files, and the data frames of pandas or polars."""

import math
import warnings
from dataclasses import replace
from pathlib import Path
from tokenize import TokenError
from typing import Any

import numpy as np

from algorithms.core.errors import InputError
from simulator.data.dataset import Dataset, check_rows, check_size, read_only
from simulator.data.readers.cells import Column
from simulator.data.readers.columns import interpret
from simulator.data.readers.options import Options
from simulator.progress import report


def read_frame(frame: Any) -> Dataset:
    check_size(len(frame), len(frame.columns))
    named = list(
        frame.items() if hasattr(frame, "items") else ((n, frame[n]) for n in frame.columns)
    )
    columns = [_column(name, number, series) for number, (name, series) in enumerate(named, 1)]
    index = getattr(frame, "index", None)
    if index is not None and index.dtype.kind == "O" and index.is_unique:
        columns.append(replace(_column(index.name or "index", 0, index), declared_words=True))
    dataset = interpret(columns, Options(), [])
    # Without a note, every column is a feature as it stands, so the frame's memory can serve.
    is_whole = not dataset.notes and dataset.rows.shape[1] == len(named)
    if is_whole and (own := np.asarray(frame)).dtype == dataset.rows.dtype:
        dataset = replace(dataset, rows=read_only(own))
    check_rows(dataset.rows)
    return replace(dataset, title="Data frame")


def read_npy(path: Path, options: Options) -> Dataset:
    """Rows × columns, a single column, or records with named fields."""
    try:
        with warnings.catch_warnings(action="ignore"):
            _check_shape(path)
            array = np.lib.format.open_memmap(path, mode="r")
    except InputError:
        raise
    except (ValueError, TypeError, OverflowError, SyntaxError, TokenError):
        raise InputError(
            "The file is damaged, holds Python objects, or is not from numpy.save."
        ) from None
    fields = array.dtype.names or ()
    if array.ndim not in ((1,) if fields else (1, 2)):
        raise InputError(f"The array must be rows × columns, not of shape {array.shape}.")
    check_size(len(array), len(fields) or math.prod(array.shape[1:]))
    parts = [array[name] for name in fields] or list(array.reshape(len(array), -1).T)
    for part in parts:
        if part.ndim > 1 or part.dtype.kind not in "biufUSM":
            raise InputError(f"The array must hold real numbers or words, not {array.dtype}.")
    columns = []
    for number, part in enumerate(parts, 1):
        report(0.6 * number / len(parts), "Reading the rows")
        name = fields[number - 1] if fields else ""
        values = np.array(part, np.float32 if array.dtype.kind == "b" else None)
        columns.append(replace(_column(name, number, values), codes=options.missing))
    return interpret(columns, options, [])


def _check_shape(path: Path) -> None:
    """From the header, since there may be no room even to map an array past the limit."""
    with path.open("rb") as file:
        if np.lib.format.read_magic(file) == (1, 0):
            shape = np.lib.format.read_array_header_1_0(file)[0]
            if len(shape) in (1, 2):
                check_size(shape[0], math.prod(shape[1:]))


def _column(name: Any, position: int, series: Any) -> Column:
    values = np.asarray(series)
    is_categorical = str(getattr(series, "dtype", "")).lower().startswith(("categor", "enum"))
    cells: Any
    if values.dtype.kind in "iuf" and not is_categorical:
        cells = values if values.dtype == np.float32 else values.astype(np.float64, copy=False)
    else:
        cells = list(map(_text, values))
    title = "" if name == position - 1 else str(name)
    return Column(title, position, cells, lambda row: f"row {row + 1:,}", (), is_categorical)


def _text(value: Any) -> str:
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return "" if value is None else str(value).encode(errors="replace").decode()
