"""Contenders take turns, so that a change in the machine's speed meets them all."""

from collections.abc import Callable, Mapping

import optimsm
from optimsm import workloads
from optimsm.benchmark import timed

Contender = Callable[[], tuple[float, bytes]]
Entrant = tuple[Contender, bytes]
"""A contender, and the encoded sum that it must give."""


def race(entrants: Mapping[str, Entrant], turns: int) -> dict[str, float]:
    """Runs the entrants in turn, and returns each one's best seconds. A wrong sum ends the run."""
    best = dict.fromkeys(entrants, float("inf"))
    for _ in range(turns):
        for name, (contender, expected) in entrants.items():
            seconds, result = contender()
            if result != expected:
                raise SystemExit(f"{name} gave a wrong sum")
            best[name] = min(best[name], seconds)
    return best


def through(action: Callable[[], bytes]) -> Contender:
    """A contender that times `action` from Python, with all the overhead of the call."""
    return lambda: timed(action)[::-1]


def seconds_to_open(start: Callable[[], optimsm.Engine | optimsm.Groth16]) -> float:
    """Times the opening of an engine or a prover, and then closes it."""
    opened, seconds = timed(start)
    opened.close()
    return seconds


def encoded(point: optimsm.Point) -> bytes:
    """A point in gnark's uncompressed format, in which the peers' drivers answer."""
    return point.to_bytes("gnark", compressed=False)


def ours(engine: optimsm.Engine, scalars: optimsm.Scalars) -> Entrant:
    """The entrant that runs `engine`, whose points must be the start of workloads.Bases."""
    expected = workloads.Bases(engine.curve).msm(scalars)
    return through(lambda: encoded(engine.msm(scalars))), encoded(expected)
