"""Snapshot in, picture out."""

from algorithms.core.errors import InputError
from simulator.views.libraries import advice

try:
    import PySide6.QtWidgets  # noqa: F401
except ImportError as error:
    raise InputError(advice(error) or f"Qt cannot be loaded: {error}.") from error
