"""The CPU backend beside other libraries, and how its costs compare."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from matplotlib.axes import Axes

import optimsm
from optimsm import workloads
from optimsm.benchmark import peak_memory, restart_peak, timed

from . import peers
from .race import Entrant, encoded, ours, race
from .section import CURVE, KIND_TITLES, Inputs, Section, against, bars, milliseconds, table

MODES = {"with a table": True, "without a table": False}
"""Whether our engine precomputes a table, by the words that head its column."""

KINDS = {
    12: ["uniform"],
    16: ["uniform"],
    18: ["uniform", "boolean", "sparse", "equal"],
    20: ["uniform"],
}
TURNS = {12: 30, 16: 7, 18: 3, 20: 2}
"""KINDS and TURNS go by log2 of the size."""

Targets = Mapping[int, Sequence[float | None]]
"""By log2 of the size, the least time of the fastest peer over ours, in each of MODES."""

OVER_PEERS: Targets = dict.fromkeys(KINDS, (2, 1.75)) | {20: (1.8, 1.575)}
OVER_PEERS_WITH_AVX2: Targets = {16: (2, None)}

Engines = dict[str, optimsm.Engine]


def engines(points: optimsm.Points, threads: int | None = None) -> Engines:
    """An engine on `cpu` for each of MODES."""
    make = partial(optimsm.Engine, points, "cpu", threads=threads)
    return {mode: make(precompute=has_table) for mode, has_table in MODES.items()}


def against_others(
    log_size: int, own: Engines, file: Path, inputs: Inputs
) -> Iterator[dict[str, Any]]:
    """Races our engines against the peers on the points in `file`, for each kind of scalars."""
    curve = own["without a table"].curve
    with peers.started(peers.libraries(inputs.work, curve), curve, file) as others:
        for kind in KINDS[log_size]:
            scalars = workloads.scalars(curve, 2**log_size, kind)
            np.asarray(scalars).tofile(scalars_file := file.with_name("scalars"))
            expected = encoded(workloads.Bases(curve).msm(scalars))
            entrants: dict[str, Entrant] = {
                name: (partial(ask, scalars_file), expected) for name, ask in others.items()
            }
            entrants |= {f"ours {mode}": ours(engine, scalars) for mode, engine in own.items()}
            yield {"size": log_size, "kind": kind, "seconds": race(entrants, TURNS[log_size])}


def reading(points: optimsm.Points, file: Path, own: Engines) -> list[float]:
    """The time to read the file with every check, over that of an MSM in each mode."""

    def read() -> tuple[float, bytes]:
        result, seconds = timed(
            lambda: optimsm.read_points(file, curve=points.curve, format="gnark")
        )
        return seconds, encoded(result[-1])

    scalars = workloads.scalars(points.curve, len(points))
    entrants = {mode: ours(engine, scalars) for mode, engine in own.items()}
    best = race(entrants | {"read": (read, encoded(points[-1]))}, 5)
    return [best["read"] / best[mode] for mode in MODES]


def batching(engine: optimsm.Engine) -> float:
    """The time of an MSM cut into sums of 64 points, in one call, over that of the whole."""
    scalars = workloads.scalars(engine.curve, len(engine))
    offsets = range(0, len(engine), 64)
    items = [scalars[offset : offset + 64] for offset in offsets]

    def batch() -> tuple[float, bytes]:
        sums, seconds = timed(lambda: engine.msm_batch(items, offset=offsets))
        return seconds, encoded(sum(sums[1:], sums[0]))

    whole = ours(engine, scalars)
    best = race({"batch": (batch, whole[1]), "whole": whole}, 30)
    return best["batch"] / best["whole"]


def quotients(slower: Engines, faster: Engines, turns: int) -> list[float]:
    """For each of MODES, the best time of the `slower` engine over that of the `faster` one.

    Each gets as many uniform scalars as it has points.
    """
    result = []
    for mode in MODES:
        pair = {"slower": slower[mode], "faster": faster[mode]}
        best = race(
            {k: ours(e, workloads.scalars(e.curve, len(e))) for k, e in pair.items()}, turns
        )
        result.append(best["slower"] / best["faster"])
    return result


def working_memory(engine: optimsm.Engine) -> float:
    """The MiB that an MSM adds to what the table and the inputs take."""
    scalars = workloads.scalars(engine.curve, len(engine))
    resident = restart_peak() or 0
    engine.msm(scalars)
    return (peak_memory() - resident) / 2**20


def measure(curve: str, inputs: Inputs) -> dict[str, Any]:
    """Runs the races at every size, and measures the figures of COSTS.

    Each number of threads, and each size, gets the table that the planner chooses for it.
    """
    bases = workloads.Bases(curve)
    data: dict[str, Any] = {"curve": curve, "races": []}
    data["batch"] = list(map(batching, engines(bases.points(8192)).values()))
    for log_size in KINDS:
        points = bases.points(2**log_size)
        own = engines(points)
        with TemporaryDirectory() as folder:
            peers.write_points(points, file := Path(folder, "points"))
            data["races"] += against_others(log_size, own, file, inputs)
            if log_size == 18:
                data["reading"] = reading(points, file, own)
                data["threads"] = quotients(engines(points, 1), engines(points, 2), 5)
        if log_size == 20:
            data["tenth"] = quotients(own, engines(points[: len(points) // 10]), 3)
            data["memory"] = list(map(working_memory, own.values()))
    return data


def measure_races(inputs: Inputs) -> dict[str, list[dict[str, Any]]]:
    """By curve, the races that `measure` runs, but for the largest, which takes minutes."""
    races: dict[str, list[dict[str, Any]]] = {CURVE: [], "bn254": []}
    for curve, log_size in product(races, sorted(KINDS)[:-1]):
        points = workloads.Bases(curve).points(2**log_size)
        with TemporaryDirectory() as folder:
            peers.write_points(points, file := Path(folder, "points"))
            races[curve] += against_others(log_size, engines(points), file, inputs)
    return races


def title(entry: dict[str, Any]) -> str:
    """A race's kind of scalars and size, as a row's heading."""
    return f"{KIND_TITLES[entry['kind']]}, 2^{entry['size']}"


def ratios(entry: dict[str, Any]) -> list[float]:
    """The fastest peer's time over ours in each of MODES, or an empty list if no peer ran."""
    seconds = entry["seconds"]
    others = [seconds[name] for name in peers.DRIVERS if name in seconds]
    return [min(others) / seconds[f"ours {mode}"] for mode in MODES] if others else []


COSTS: dict[str, tuple[str, Sequence[float | None]]] = {
    "reading": ("time to read and check 2^18 points ÷ time of their MSM", (None, 1.5)),
    "batch": ("time of 128 sums of 64 points in one call ÷ time of one of 8,192", (2.3, 2.3)),
    "threads": ("speed of two threads ÷ speed of one, 2^18", (1.8, 1.8)),
    "tenth": ("time of 2^20 points ÷ time of a tenth of them", (11, 11)),
    "memory": ("working memory at 2^20, MiB", (256, 256)),
}
"""What each figure is, and its target in each of MODES. Only a speed's target is a lower bound."""


def tabulate_races(curve: str, races: list[dict[str, Any]], targets: Targets) -> str:
    """A table of every contender's times, and one of our speed over the fastest peer."""

    def speeds(entry: dict[str, Any]) -> Iterator[str]:
        return map(against, ratios(entry), targets.get(entry["size"], [None] * len(MODES)))

    text = table(
        [f"{curve}, milliseconds", *races[0]["seconds"]],
        ([title(entry), *map(milliseconds, entry["seconds"].values())] for entry in races),
    )
    if ratios(races[0]):
        rows = ([title(entry), *speeds(entry)] for entry in races)
        text += table(["our speed over the fastest peer", *MODES], rows)
    return text


def tabulate(data: dict[str, Any]) -> str:
    """The tables of the races, and one of COSTS. Only BLS12-381 has targets."""
    has_targets = data["curve"] == CURVE
    costs = []
    for key, (what, targets) in COSTS.items():
        cells = [
            against(value, target if has_targets else None, at_most=not what.startswith("speed"))
            for value, target in zip(data[key], targets, strict=True)
        ]
        costs.append([what, *cells])
    races = tabulate_races(data["curve"], data["races"], OVER_PEERS if has_targets else {})
    return races + table(["", *MODES], costs)


def tabulate_avx2(races: dict[str, list[dict[str, Any]]]) -> str:
    """The tables of each curve's races."""
    return "".join(tabulate_races(*each, OVER_PEERS_WITH_AVX2) for each in races.items())


def plot(data: dict[str, Any], panels: Sequence[Axes]) -> None:
    """Draws our speed over the fastest peer in each race."""
    (axes,) = panels
    races = [entry for entry in data["races"] if ratios(entry)]
    series: dict[str, Sequence[float]] = {
        mode: [ratios(entry)[index] for entry in races] for index, mode in enumerate(MODES)
    }
    bars(axes, list(map(title, races)), series, "%.2f")
    axes.axvline(1, color="black", linewidth=1, label="the fastest peer")
    axes.set_xlabel("speed over the fastest peer, measured")
    axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3, frameon=False)


SECTIONS = {
    "peers": Section("Measured on {host}", partial(measure, CURVE), tabulate, plot),
    "avx2": Section("Measured on {host}", measure_races, tabulate_avx2, vector_code="avx2"),
    "bn254": Section("Measured on {host}", partial(measure, "bn254"), tabulate),
}
