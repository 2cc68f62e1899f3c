"""A question that waits for its answer without stopping the run."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtWidgets import QDialog, QWidget

from simulator.app.widgets import button, column, label, row


def ask(
    window: QWidget,
    question: str,
    detail: str,
    answers: Mapping[str, Callable[[], object]],
    refusal: str = "Cancel",
) -> None:
    """Enter gives the first answer, and Esc the refusal."""
    dialog = QDialog(window)

    def give(answer: Callable[[], object]) -> None:
        dialog.accept()
        answer()

    first, *others = (button(text, partial(give, answer)) for text, answer in answers.items())
    first.setDefault(True)
    dialog.setWindowTitle("selforg")
    dialog.setLayout(
        column(
            label(question, "title", wrap=True),
            label(detail, "muted", wrap=True),
            8,
            row(*others, None, button(refusal, dialog.reject), first, gap=8),
            gap=8,
            margins=(22, 20, 22, 18),
        )
    )
    dialog.setFixedWidth(440)
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()
    first.setFocus()
