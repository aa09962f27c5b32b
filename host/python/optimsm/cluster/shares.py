"""Divides the points among workers."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from statistics import median

_NOISE = 1.3
"""Workers of one kind whose timings are within this factor count as equally fast."""


@dataclass(frozen=True)
class Capability:
    """What a worker reports of itself."""

    kind: tuple[str, int, int]
    """Its backend, devices and threads."""
    speed: float
    """Points a second."""
    capacity: int
    """How many points its devices hold at one time, without a precomputed table."""


def divide(size: int, workers: Sequence[Capability]) -> list[range]:
    """A range for each worker, by its speed, but within its capacity while another has room."""
    capacities = [max(worker.capacity, 1) for worker in workers]
    if size >= sum(capacities):
        return _ranges(size, capacities)
    speeds = [_steadied(worker, workers) for worker in workers]
    shares = [0.0] * len(workers)
    left, speed_left = float(size), sum(speeds)
    # Those that fill up first go first, and the others share what they cannot take.
    for i in sorted(range(len(workers)), key=lambda i: capacities[i] / speeds[i]):
        shares[i] = min(capacities[i], left * speeds[i] / speed_left)
        left, speed_left = left - shares[i], speed_left - speeds[i]
    return _ranges(size, shares)


def fill(
    gaps: Sequence[range], held: Sequence[int], workers: Sequence[Capability]
) -> list[list[range]]:
    """The ranges that each worker adds to the points that it holds, to cover the gaps.

    They go to the workers that hold less than `divide` would give them, so a newcomer takes the
    place of the worker that was lost.
    """
    missing = sum(map(len, gaps))
    due = map(len, divide(missing + sum(held), workers))
    cuts = _ranges(missing, [max(share - has, 0) for share, has in zip(due, held, strict=True)])
    starts = accumulate(map(len, gaps), initial=0)
    laid_out = list(zip(gaps, starts, strict=False))
    return [
        [
            part
            for gap, start in laid_out
            if (part := gap[max(cut.start - start, 0) : max(cut.stop - start, 0)])
        ]
        for cut in cuts
    ]


def gaps_between(parts: Iterable[range], size: int) -> list[range]:
    """The ranges of the `size` points that none of `parts` covers. The parts must not overlap."""
    ordered = [range(0), *sorted(parts, key=lambda part: part.start), range(size, size)]
    return [gap for left, right in pairwise(ordered) if (gap := range(left.stop, right.start))]


def _steadied(worker: Capability, workers: Sequence[Capability]) -> float:
    usual = median(other.speed for other in workers if other.kind == worker.kind)
    return usual if 1 / _NOISE <= worker.speed / usual <= _NOISE else worker.speed


def _ranges(size: int, weights: Sequence[float]) -> list[range]:
    sums = list(accumulate(weights, initial=0))
    cuts = [round(size * part / (sums[-1] or 1)) for part in sums]
    return [range(begin, end) for begin, end in pairwise(cuts)]
