"""The host's conversion of a table to the form that a card computes in."""

import subprocess

from .section import Inputs, Section, table

Times = dict[str, list[float]]
"""By group: the planner's nanoseconds for a point, and those measured on one thread and on two."""


def measure(inputs: Inputs) -> Times:
    """Runs conversion.cpp."""
    lines = subprocess.check_output([inputs.work / "conversion"], text=True).splitlines()
    return {group: list(map(float, figures)) for group, *figures in map(str.split, lines)}


def tabulate(times: Times) -> str:
    """A table of each group's times, and of what the second thread gains."""
    header = ["one thread", "two threads", "speed of two over one", "the planner's, for one"]
    return table(
        ["nanoseconds a point", *header],
        (
            [group, f"{one:,.0f}", f"{two:,.0f}", f"{one / two:.2f}", f"{planned:,.0f}"]
            for group, (planned, one, two) in times.items()
        ),
    )


SECTIONS = {"conversion": Section("Measured on {host}", measure, tabulate)}
