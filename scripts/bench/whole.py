"""The time of a whole MSM, with the host's work, over that of the card's cycles."""

import os
import subprocess
from typing import Any

from .section import Inputs, Section, against, table

SIZES = (18, 20, 22, 24)
CARDS = [
    *(("bls12-381", profile, 1) for profile in ("default", "large", "small", "paper")),
    *((group, "default", 1) for group in ("bls12-381-g2", "bn254", "bn254-g2")),
    *((group, "default", 4) for group in ("bls12-381", "bn254")),
]
TARGET = 1.15
"""The most that one card's whole time may be, over that of its cycles."""

Row = dict[str, Any]


def measure(inputs: Inputs) -> list[Row]:
    """Runs whole.cpp for each of CARDS on two processors, which four cards' threads must share."""
    two = ",".join(map(str, sorted(os.sched_getaffinity(0))[:2]))
    rows = []
    for group, profile, cards in CARDS:
        command = ["taskset", "--cpu-list", two, inputs.work / "whole", group, profile, cards]
        lines = subprocess.check_output([*map(str, (*command, *SIZES))], text=True).splitlines()
        seconds = [list(map(float, line.split())) for line in lines]
        rows.append({"group": group, "profile": profile, "cards": cards, "seconds": seconds})
    return rows


def tabulate(rows: list[Row]) -> str:
    """A table of the real calls' ratios, and one of the planner's."""

    def ratios(row: Row, column: int) -> list[object]:
        target = TARGET if row["cards"] == 1 else None
        figures = (against(each[column] / each[0], target, at_most=True) for each in row["seconds"])
        return [f"{row['group']}, `{row['profile']}`", row["cards"], *figures]

    titles = {2: "with the host measured", 1: "as `optimsm plan` models it"}
    return "".join(
        table(
            [
                f"time of the call ÷ time of its cycles, {title}",
                "cards",
                *(f"2^{size}" for size in SIZES),
            ],
            (ratios(row, column) for row in rows),
        )
        for column, title in titles.items()
    )


LABEL = (
    "Modelled: the host's work is measured on {host}, and the card takes its modelled cycles at an "
    "assumed 260 MHz"
)
SECTIONS = {"whole": Section(LABEL, measure, tabulate)}
