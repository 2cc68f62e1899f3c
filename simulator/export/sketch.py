"""A picture as the list of calls that draw it.

Noting the calls is quick, whatever the picture's size. They are plain numbers and words, so another
process can do the slow work of carrying them out.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial, partialmethod
from typing import Any, NamedTuple

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from simulator.views.canvas import Canvas, text_width
from simulator.views.pictured import Easel
from simulator.views.vector import VectorCanvas


class _Box(NamedTuple):
    """Stands in for a QRectF, which no worker thread may touch."""

    left: float
    top: float
    width: float
    height: float


class _Call(NamedTuple):
    method: str
    arguments: list[Any]
    options: dict[str, Any]


class Noting(Canvas):
    """Draws nothing, and notes what it is asked to."""

    def __init__(self, width: int, height: int, ratio: float) -> None:
        super().__init__(1, 1, ratio)
        self.width, self.height = width, height
        self.calls: list[_Call] = []

    def _note(self, method: str, /, *arguments: Any, **options: Any) -> None:
        plain = [_Box(*each.getRect()) if isinstance(each, QRectF) else each for each in arguments]  # type: ignore[misc]
        self.calls.append(_Call(method, plain, options))

    clear: Any = partialmethod(_note, "clear")
    dots: Any = partialmethod(_note, "dots")
    lines: Any = partialmethod(_note, "lines")
    patches: Any = partialmethod(_note, "patches")
    tiles: Any = partialmethod(_note, "tiles")
    picture: Any = partialmethod(_note, "picture")
    paragraph: Any = partialmethod(_note, "paragraph")
    formula: Any = partialmethod(_note, "formula")
    card: Any = partialmethod(_note, "card")
    fill: Any = partialmethod(_note, "fill")

    def text(
        self,
        x: float,
        y: float,
        words: str,
        colour: str,
        size: int = 12,
        bold: bool = False,
        anchor: float = 0,
        halo: str = "",
    ) -> float:
        self._note("text", x, y, words, colour, size, bold, anchor, halo)
        return text_width(words, size, bold)

    @contextmanager
    def clipped(self, box: QRectF) -> Iterator[None]:
        outside, self.calls = self.calls, []
        yield
        inside, self.calls = self.calls, outside
        self._note("clipped", box, inside)


class Part(NamedTuple):
    """One view, or the ground that the views lie on."""

    corner: tuple[int, int]
    size: tuple[int, int]
    calls: list[_Call]

    @classmethod
    def noted(
        cls,
        corner: tuple[int, int],
        size: tuple[int, int],
        ratio: float,
        draw: Callable[[Canvas], None],
    ) -> "Part":
        draw(canvas := Noting(*size, ratio))
        return cls(corner, size, canvas.calls)


@dataclass(frozen=True)
class Sketch:
    ground: Part
    views: list[Part]

    def __call__(self, painter: QPainter) -> None:
        _carry_out(self.ground.calls, VectorCanvas(painter, *self.ground.size))
        for corner, size, calls in self.views:
            painter.save()
            painter.translate(*corner)
            Easel().paint(painter, *size, partial(_carry_out, calls))
            painter.restore()


def _carry_out(calls: list[_Call], canvas: Canvas) -> None:
    for method, plain, options in calls:
        arguments: list[Any] = [QRectF(*each) if isinstance(each, _Box) else each for each in plain]
        if method == "clipped":
            box, inside = arguments
            with canvas.clipped(box):
                _carry_out(inside, canvas)
        else:
            getattr(canvas, method)(*arguments, **options)
