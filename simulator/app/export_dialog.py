"""Asks what to export for a slide or a paper, and how large."""

from dataclasses import replace

from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QDoubleSpinBox,
    QFormLayout,
    QLineEdit,
    QSpinBox,
    QWidget,
)

from algorithms.core.errors import InputError
from simulator.app.widgets import label
from simulator.engine.status import Status
from simulator.export.film import MOST_SECONDS, check_stretch
from simulator.export.formats import LONGEST, NARROWEST, check_size
from simulator.export.order import Order, read_steps
from simulator.export.shot import Shot

PICTURE, STRIP, FILM = "A picture of this step", "A strip of steps", "A film"


class ExportDialog(QDialog):
    def __init__(self, window: QWidget, shot: Shot, status: Status) -> None:
        super().__init__(window)
        self._shot, size, time, span = shot, shot.size, status.moment.time, status.span
        self.setWindowTitle("Export for slides and papers")
        self.kind = QComboBox()
        self.kind.addItems([PICTURE, STRIP, FILM])
        self.across, self.down = (QSpinBox(minimum=NARROWEST, maximum=LONGEST) for _ in size)
        self.across.setValue(size[0])
        self.down.setValue(size[1])
        self.scale = QDoubleSpinBox(minimum=0.25, maximum=16, singleStep=0.5, suffix=" ×")
        self.scale.setToolTip("Multiplies the pixels, and with them type and lines")
        self.steps = QLineEdit(" ".join(map(str, sorted({0, span // 100, span // 10, span}))))
        self.steps.setToolTip("The steps, with spaces between them")
        # Steps outgrow the 32 bits of a QSpinBox.
        self.first, self.last = (
            QDoubleSpinBox(decimals=0, maximum=max(span, time + 1)) for _ in size
        )
        # While a step is being explained, a film is of that step.
        self.first.setValue(time if status.phases else 0)
        self.last.setValue(time + 1 if status.phases else span)
        self.seconds = QSpinBox(maximum=MOST_SECONDS, suffix=" s")
        self.seconds.setSpecialValueText("At the scene's pace")
        self.pixels = label(style="muted", wrap=True)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.save = buttons.addButton("Save as…", QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self._form = form = QFormLayout(self)
        form.setSizeConstraint(QFormLayout.SizeConstraint.SetFixedSize)
        for name, field in (
            ("&Export", self.kind),
            ("S&teps", self.steps),
            ("&From step", self.first),
            ("T&o step", self.last),
            ("&Length", self.seconds),
            ("&Width", self.across),
            ("&Height", self.down),
            ("&Scale", self.scale),
        ):
            field.setMinimumWidth(220)
            field.setAccessibleName(name.replace("&", ""))
            form.addRow(name, field)
        form.addRow(self.pixels)
        form.addRow(buttons)
        self.kind.currentTextChanged.connect(self._offer)
        self.steps.textChanged.connect(self._count)
        for number in (self.across, self.down, self.scale, self.first, self.last):
            number.valueChanged.connect(self._count)
        self._offer(PICTURE)

    @property
    def order(self) -> Order:
        """Each step of a strip has the width that was given."""
        kind = self.kind.currentText()
        steps = read_steps(self.steps.text()) if kind == STRIP else []
        size = self.across.value() * max(len(steps), 1), self.down.value()
        shot = replace(self._shot, size=size, scale=self.scale.value())
        check_size(shot)
        if kind != FILM:
            return Order(shot, steps=steps)
        first, last = round(self.first.value()), round(self.last.value())
        check_stretch(first, last)
        return Order(shot, last, first=first, seconds=self.seconds.value() or None)

    def _offer(self, kind: str) -> None:
        self._form.setRowVisible(self.steps, kind == STRIP)
        for field in (self.first, self.last, self.seconds):
            self._form.setRowVisible(field, kind == FILM)
        self.scale.setValue(1 if kind == FILM else 2)
        self._count()

    def _count(self) -> None:
        """Say how large it will be, or else what is wrong, before a name is chosen."""
        try:
            self.pixels.setText("{:,} × {:,} pixels".format(*self.order.shot.pixels))
            self.save.setEnabled(True)
        except InputError as error:
            self.pixels.setText(str(error))
            self.save.setEnabled(False)
