"""What every section of the report is made of."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes

from optimsm import workloads

CURVE = "bls12-381"
BASES = workloads.Bases(CURVE)
MISSED = "MISSED"

KIND_TITLES = {
    "uniform": "uniform",
    "equal": "all equal",
    "sixteen": "16 values",
    "runs": "runs of 64",
    "words": "64-bit values",
    "sparse": "45% zeros, 45% ones",
    "minus-one": "all r - 1",
    "bytes": "bytes",
    "boolean": "boolean",
}


@dataclass(frozen=True)
class Inputs:
    """The folder of the programs that make built, and the files that the user has."""

    work: Path
    kzg_setup: Path | None
    witness: Path | None
    rapidsnark: Path | None


@dataclass(frozen=True)
class Section:
    """One part of the report. `measure` gives data that is kept as JSON for `tables` and `plot`."""

    label: str
    """How the figures came about. {host} stands for the machine that ran it."""
    measure: Callable[[Inputs], Any]
    tables: Callable[[Any], str]
    plot: Callable[[Any, Sequence[Axes]], None] | None = None
    panels: int = 1
    height: float = 3.8
    vector_code: str | None = None
    """If given, the OPTIMSM_VECTOR_CODE that it is measured under. The processor must have it."""


def against(value: float, bound: float | None, *, at_most: bool = False, decimals: int = 2) -> str:
    """A figure beside its target, if it has one."""
    figure = f"{value:,.{decimals}f}"
    if bound is None:
        return figure
    met = value <= bound if at_most else value >= bound
    target = f"target {'≤' if at_most else '≥'} {bound:.4g}"
    return f"{figure} ({target}{'' if met else f', {MISSED}'})"


def without_targets(text: str) -> str:
    """The text without the targets that `against` adds, which the page does not show."""
    return re.sub(r" \(target [^)]*\)", "", text)


def milliseconds(seconds: float) -> str:
    """Formats seconds as milliseconds: with two decimals below 10, and one below 100."""
    return f"{1000 * seconds:,.{0 if seconds >= 0.1 else 1 if seconds >= 0.01 else 2}f}"


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """A Markdown table with its figures aligned right, and a blank line after it."""
    lines = [header, ["---", *["--:"] * (len(header) - 1)], *rows]
    return "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines) + "\n"


def from_zero(axes: Axes) -> None:
    """Starts the ordinate at zero, and leaves room above the highest point."""
    axes.set_ylim(0, 1.1 * axes.dataLim.ymax)


def bars(axes: Axes, names: Sequence[str], series: dict[str, Sequence[float]], text: str) -> None:
    """A group of horizontal bars for each name, with their values in the format `text`."""
    height = 0.8 / len(series)
    for index, (label, values) in enumerate(series.items()):
        places = [row - 0.4 + (index + 0.5) * height for row in range(len(names))]
        axes.bar_label(axes.barh(places, values, height, label=label), fmt=text, padding=3, size=8)
    axes.set_yticks(range(len(names)), names)
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.margins(x=0.15)
    axes.grid(axis="y", visible=False)
