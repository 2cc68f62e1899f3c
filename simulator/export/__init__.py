"""Pictures of a run, made without a window."""

import simulator.views  # noqa: F401  # before any of Qt, since it explains a missing library
