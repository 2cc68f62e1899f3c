"""Large files: refused from a sample if they are past the limit."""

from pathlib import Path

import numpy as np

from algorithms.core.errors import InputError
from algorithms.core.limits import MAX_CELLS
from simulator.progress import report

HEAD = 2**20  # bytes from which a file's form is judged
_WINDOWS, _WINDOW = 256, 2**16
_PIECE = 2**24


def may_pass_limit(path: Path) -> bool:
    return path.stat().st_size > MAX_CELLS


def check_count(path: Path, width: int, marker: bytes) -> None:
    """Refuse a file that has too many cells, given `width` of them for each `marker`."""
    if not may_pass_limit(path):
        return
    size = path.stat().st_size
    with path.open("rb") as file:
        found = read = 0
        for start in np.random.default_rng(0).integers(size, size=_WINDOWS):
            file.seek(start)
            window = file.read(_WINDOW)
            found, read = found + window.count(marker), read + len(window)
        cells = found * width * size // read
        # Near the limit, only counting tells.
        if abs(cells / MAX_CELLS - 1) < 0.05:
            file.seek(0)
            cells = -width  # for a header
            while piece := file.read(_PIECE):
                report(0, "Counting the rows")
                cells += piece.count(marker) * width
    if cells > MAX_CELLS:
        raise InputError(f"The data has about {cells:,} cells, and the limit is {MAX_CELLS:,}.")
