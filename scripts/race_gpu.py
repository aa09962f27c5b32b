"""Races the CUDA backend's default kernels against each alternative, and checks every sum."""

import argparse
import ctypes
import os
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import optimsm
from codegen.curves import groups
from codegen.gpu_curves import ALTERNATIVES
from optimsm import workloads

STEPS = ("recode", "sort", "accumulate", "join", "reduce")
TURNS = 3
SMALL_WINDOW = 10
"""The scatter takes over from the sort only where there are few buckets."""


class Stopwatch(ctypes.Structure):
    """Mirrors the struct in host/src/backends/cuda/plugin/stopwatch.hpp."""

    _fields_ = (("running", ctypes.c_uint64), ("nanoseconds", ctypes.c_uint64 * len(STEPS)))


class Entrant(NamedTuple):
    """One configuration to time. `kernels` is the value of $OPTIMSM_CUDA_KERNELS."""

    title: str
    kernels: str = ""
    window: int | None = None
    fixed_work: bool = False
    kinds: tuple[str, ...] = ("uniform",)


ENTRANTS = (
    Entrant("default", kinds=("uniform", "boolean", "equal")),
    *(Entrant(name, name) for name in ALTERNATIVES),
    Entrant("fixed work", fixed_work=True, kinds=("uniform", "boolean")),
    Entrant("default", window=SMALL_WINDOW),
    Entrant("scatter", "scatter", window=SMALL_WINDOW),
)


def stopwatch_of(backend: str) -> Any:
    """The Stopwatch in the memory of a backend's plugin."""
    plugin = Path(optimsm.library_prefix(), f"lib/plugins/liboptimsm_{backend}.so")
    function = ctypes.CDLL(str(plugin)).optimsm_gpu_stopwatch
    function.restype = ctypes.POINTER(Stopwatch)
    return function().contents


def race(backend: str, curve: str, log_size: int) -> Iterator[list[str]]:
    """Times each entrant on each of its kinds of scalars, and yields a row of cells for each."""
    bases, stopwatch = workloads.Bases(curve), stopwatch_of(backend)
    points = bases.points(2**log_size)
    scalars = {kind: workloads.scalars(curve, len(points), kind) for kind in ENTRANTS[0].kinds}
    expected = {kind: bases.msm(values) for kind, values in scalars.items()}
    for title, kernels, window, fixed_work, kinds in ENTRANTS:
        if kernels in ALTERNATIVES and kernels not in groups()[curve].gpu_kernels:
            continue
        os.environ["OPTIMSM_CUDA_KERNELS"] = kernels
        with optimsm.Engine(
            points, backend, devices=1, window=window, fixed_work=fixed_work
        ) as engine:
            for kind in kinds:
                times, is_right = [], True
                for turn in range(TURNS + 1):
                    stopwatch.running, stopwatch.nanoseconds[:] = turn == TURNS, [0] * len(STEPS)
                    is_right &= engine.msm(scalars[kind]) == expected[kind]
                    times.append(engine.stats.seconds.msm)
                stopwatch.running = False
                figures = [1e3 * min(times[:TURNS]), *(ns / 1e6 for ns in stopwatch.nanoseconds)]
                plan = f"2^{log_size}", title, kind, str(engine.stats.plan.window)
                yield [*plan, *(f"{ms:.2f}" for ms in figures), "right" if is_right else "WRONG"]


def main() -> None:
    """Prints the races, the largest size first, so that running out of time loses the least."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("backend")
    parser.add_argument("curve")
    parser.add_argument("log_sizes", type=int, nargs="+")
    parser.add_argument("--seconds", type=float, default=300, help="after which no row is begun")
    given = parser.parse_args()
    deadline, wrong = time.monotonic() + given.seconds, 0

    print(f"{given.curve} on {given.backend}, in milliseconds. The total is the best of {TURNS}.")
    print("The steps are from one more run, in which each waits for the one before.")
    form = "{:<6} {:<10} {:<8} {:>6}" + " {:>10}" * (len(STEPS) + 2)
    print(form.format("points", "kernels", "scalars", "window", "total", *STEPS, "sum"))
    sizes = sorted(given.log_sizes, reverse=True)
    for row in (row for size in sizes for row in race(given.backend, given.curve, size)):
        print(form.format(*row), flush=True)
        wrong += "WRONG" in row
        if time.monotonic() > deadline:
            print("The time is up, so any further rows are left out.")
            break
    if wrong:
        raise SystemExit(f"{wrong} rows have a wrong sum")


if __name__ == "__main__":
    main()
