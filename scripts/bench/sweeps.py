"""The section that runs `optimsm bench` over size, window, scalar width and memory budget."""

import json
import subprocess
import sys
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from matplotlib.axes import Axes

from .section import Inputs, Section, from_zero, table

Run = dict[str, Any]


@dataclass(frozen=True)
class Sweep:
    """The flags of one run of `optimsm bench`, and the abscissa of its panel."""

    flags: str
    label: str
    abscissa: Callable[[Run], float]
    doubling: bool = True


SWEEPS = {
    "size": Sweep("--size 2^4..2^18 --table both", "points", lambda run: run["n"]),
    "window": Sweep(
        "--size 2^14 --window 8..19 --table both",
        "window in bits, $2^{14}$ points",
        lambda run: run["plan"]["window"],
        doubling=False,
    ),
    "width": Sweep(
        "--size 2^16 --bits 1..256 --table both",
        "bits of a scalar, $2^{16}$ points",
        lambda run: run["bits"] or 255,
    ),
    "memory": Sweep(
        "--size 2^16 --memory 3MiB,6MiB,12MiB,24MiB,48MiB",
        "budget in MiB, $2^{16}$ points",
        lambda run: run["memory"] / 2**20,
    ),
}


def measure(_: Inputs) -> dict[str, list[Run]]:
    """Runs each of SWEEPS on every backend that is usable here."""
    command = [sys.executable, "-m", "optimsm", "bench", "--json"]
    return {
        name: json.loads(subprocess.check_output(command + sweep.flags.split()))["runs"]
        for name, sweep in SWEEPS.items()
    }


def plot(data: dict[str, list[Run]], panels: Sequence[Axes]) -> None:
    """Draws each sweep's time a point, with a line for each backend with and without a table."""
    for axes, (name, sweep) in zip(panels, SWEEPS.items(), strict=True):
        lines = defaultdict(list)
        for run in data[name]:
            label = f"{run['backend']}, {'with the table' if run['table'] else 'without a table'}"
            lines[label].append((sweep.abscissa(run), 1e6 * run["seconds"]["msm"] / run["n"]))
        for label, points in lines.items():
            axes.plot(*zip(*points, strict=True), marker="o", markersize=4, label=label)
        if sweep.doubling:
            axes.set_xscale("log", base=2)
        if name != "size":
            axes.xaxis.set_major_formatter("{x:g}")
        axes.set(xlabel=sweep.label, ylabel="µs a point, measured")
        from_zero(axes)
    panels[0].legend()


def tabulate(_: dict[str, list[Run]]) -> str:
    """A table of the sweeps' commands. Their figures are only in the plot."""
    rows = ([name, f"`optimsm bench {sweep.flags}`"] for name, sweep in SWEEPS.items())
    return table(["sweep", "command"], rows)


SECTIONS = {"sweeps": Section("Measured on {host}", measure, tabulate, plot, 4, height=6.4)}
