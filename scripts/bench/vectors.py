"""The CPU's vector code beside its scalar code, on every group."""

import subprocess
from collections import defaultdict
from statistics import median

from .section import Inputs, Section, table

Times = dict[str, dict[str, list[float]]]
"""By group and code: the nanoseconds of an addition, a doubling and a square root's power."""


def measure(inputs: Inputs) -> Times:
    """Runs vectors.cpp, and returns the median over its turns of each time."""
    turns: dict[tuple[str, str], list[list[float]]] = defaultdict(list)
    for line in subprocess.check_output([inputs.work / "vectors"], text=True).splitlines():
        group, code, *figures = line.split()
        turns[group, code].append(list(map(float, figures)))
    times: Times = defaultdict(dict)
    for (group, code), rows in turns.items():
        times[group][code] = [median(column) for column in zip(*rows, strict=True)]
    return times


def tabulate(times: Times) -> str:
    """A table of each group's scalar times, and of each instruction set's speed over them."""
    codes = list(dict.fromkeys(code for row in times.values() for code in row))[1:]

    def cells(row: dict[str, list[float]]) -> list[str]:
        return [
            " / ".join(
                f"{scalar / own:.2f}"
                for scalar, own in zip(row["scalar"], row.get(code, []), strict=False)
            )
            for code in codes
        ]

    return table(
        [
            "addition / doubling / root",
            "scalar, ns",
            *(f"{code}, speed over scalar" for code in codes),
        ],
        (
            [group, " / ".join(f"{ns:,.0f}" for ns in row["scalar"]), *cells(row)]
            for group, row in times.items()
        ),
    )


SECTIONS = {"vectors": Section("Measured on one of {host}", measure, tabulate)}
