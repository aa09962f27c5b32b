"""The CPU backend beside other libraries in G2."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from optimsm import workloads

from . import peers
from .ratios import MODES, against_others, engines, ratios
from .section import Inputs, Section, against, milliseconds, table

LOG_SIZE = 16
OVER_PEERS = (1.4, 1.2)


def measure(inputs: Inputs) -> dict[str, Any]:
    """Races the other libraries in each G2, on uniform scalars."""
    data = {}
    for group in ("bn254-g2", "bls12-381-g2"):
        points = workloads.Bases(group).points(2**LOG_SIZE)
        with TemporaryDirectory() as folder:
            peers.write_points(points, file := Path(folder, "points"))
            (data[group],) = against_others(LOG_SIZE, engines(points), file, inputs)
    return data


def tabulate(data: dict[str, Any]) -> str:
    """A table of every contender's time in each group, and our speed over the fastest peer."""
    names = [*peers.DRIVERS, *(f"ours {mode}" for mode in MODES)]

    def cells(entry: dict[str, Any]) -> Iterator[str]:
        seconds = entry["seconds"]
        yield from (milliseconds(seconds[name]) if name in seconds else "" for name in names)
        yield from map(against, ratios(entry), OVER_PEERS)

    header = ["2^16 points, milliseconds", *names, *(f"speed {mode}" for mode in MODES)]
    return table(header, ([group, *cells(entry)] for group, entry in data.items()))


SECTIONS = {"g2": Section("Measured on {host}", measure, tabulate)}
