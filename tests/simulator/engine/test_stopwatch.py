from numba.core.compiler_lock import global_compiler_lock

from simulator.engine import stopwatch


def test_the_clock_stands_still_while_kernels_are_compiled(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(stopwatch, "perf_counter", lambda: now[0])
    began = stopwatch.working_seconds()
    now[0] += 1
    with global_compiler_lock:
        with global_compiler_lock:
            now[0] += 10
        now[0] += 100
    now[0] += 2
    assert round(stopwatch.working_seconds() - began, 6) == 3
