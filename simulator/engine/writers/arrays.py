"""Results as NumPy arrays, and as sound."""

from io import BytesIO
from typing import TYPE_CHECKING

import numpy as np

from algorithms.core.snapshot import LinearMap
from simulator.readouts import channels
from simulator.readouts.panes.remix import components_off
from simulator.readouts.sound import wav

if TYPE_CHECKING:
    from simulator.engine.result import Result

ARRAYS: tuple[str, ...] = ("weights", "edges", "winners", "tour", "labels", "covariances", "shares")
ARRAYS += ("unmixing", "mixing", "mean", "outputs", "cleaned", "row_numbers")


def npz(result: "Result") -> bytes:
    arrays = {name: array for name in ARRAYS if (array := getattr(result, name)) is not None}
    content = BytesIO()
    np.savez(content, **arrays)
    return content.getvalue()


def sound(result: "Result") -> bytes:
    """The cleaned recording if components are off, and else the outputs."""
    linear, evidence = result.look.snapshot, result.look.evidence
    assert isinstance(linear, LinearMap)
    if off := components_off(result.scene.view.readouts, linear):
        return wav(channels.cleaned(linear, evidence, off), evidence)
    return wav(channels.outputs(linear, evidence), evidence)
