"""The time to open an engine from a table file, beside that of computing the table."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import optimsm
from optimsm import workloads

from . import peers
from .race import seconds_to_open
from .section import Inputs, Section, milliseconds, table

SIZE, TURNS = 2**16, 5
GROUPS = "bls12-381", "bn254", "bls12-381-g2"


def best_times(group: str, folder: Path) -> dict[str, float]:
    """The best seconds of each way to open an engine on `cpu`, which take turns."""
    peers.write_points(workloads.Bases(group).points(SIZE), bare := folder / "points")
    ways: dict[str, Callable[[], optimsm.Engine]] = {}
    for title, validate in (("an unchecked table", False), ("a checked table", True)):
        points = optimsm.read_points(bare, curve=group, format="gnark", validate=validate)
        with optimsm.Engine(points, "cpu") as engine:
            engine.save(folder / title)
        ways[title] = partial(optimsm.Engine.load, folder / title, "cpu")
    ways["checked points with no table"] = partial(optimsm.Engine, points, "cpu")
    turns = [{title: seconds_to_open(start) for title, start in ways.items()} for _ in range(TURNS)]
    return {title: min(turn[title] for turn in turns) for title in ways}


def measure(_: Inputs) -> dict[str, dict[str, float]]:
    """Gives the times for each group."""
    with TemporaryDirectory() as folder:
        return {group: best_times(group, Path(folder)) for group in GROUPS}


def tabulate(data: dict[str, dict[str, float]]) -> str:
    """A table with a row for each group."""
    rows = ([group, *map(milliseconds, times.values())] for group, times in data.items())
    return table(["2^16 points, milliseconds from", *data[GROUPS[0]]], rows)


SECTIONS = {"loading": Section("Measured on {host}", measure, tabulate)}
