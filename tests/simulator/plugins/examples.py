"""The manual's plugins, and a fixture that leaves no plugin loaded."""

import re
import sys
from pathlib import Path

import pytest

from algorithms import registry
from simulator.data import generators
from simulator.plugins import loading

MANUAL = (Path(__file__).parents[3] / "docs/plugins.md").read_text("utf-8")
CONSCIENCE, WAVE = re.findall(r"```py\n(.*?)```", MANUAL, re.DOTALL)


def line_of(text, part):
    return text[: text.index(part)].count("\n") + 1


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    monkeypatch.setenv(loading.VARIABLE, "")

    def written(text, name="conscience.py"):
        (tmp_path / name).write_text(text, "utf-8")
        return tmp_path / name

    yield written
    for table in (registry.added, generators.added, loading.loaded, loading._problems):
        table.clear()
