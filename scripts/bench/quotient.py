"""The quotient of a Groth16 proof on BN254, with each code that the processor can run."""

import os
import subprocess
from collections import defaultdict
from pathlib import Path

from . import circuits
from .proofs import CIRCUITS
from .section import Inputs, Section, milliseconds, table

VECTOR_CODES = "avx2", "avx512f", "avx512ifma"
SIZES = {"2^16": (1, 10), "2^20": (16, 2)}
"""How many copies of a circuit fill that domain, and how many turns the codes take on it."""

Times = dict[str, dict[str, float]]
"""The seconds by circuit and code."""


def best_times(*command: str | Path) -> dict[str, float]:
    """Runs quotient.cpp, and returns each code's best time. All must give the same quotient."""
    turns: dict[str, list[float]] = defaultdict(list)
    digests = set()
    for line in subprocess.check_output(command, text=True).splitlines():
        code, seconds, digest = line.split()
        turns[code].append(float(seconds))
        digests.add(digest)
    if len(digests) != 1:
        raise RuntimeError("the codes give different quotients")
    return {code: min(seconds) for code, seconds in turns.items()}


def measure(inputs: Inputs) -> Times:
    """Times each circuit at each size, on all the threads that this process may use."""
    flags = Path("/proc/cpuinfo").read_text(encoding="utf-8").split()
    codes = ["scalar", *(code for code in VECTOR_CODES if code in flags)]
    threads, times = len(os.sched_getaffinity(0)), {}
    for title, recipe in CIRCUITS.items():
        files = circuits.prepared(*recipe)
        for size, (copies, turns) in SIZES.items():
            command = inputs.work / "quotient", files.zkey, files.wtns
            counts = map(str, (copies, threads, turns))
            times[f"{title}, {size}"] = best_times(*command, *counts, *codes)
    return times


def tabulate(times: Times) -> str:
    """A table with a row for each circuit and size, and a column for each code."""
    codes = next(iter(times.values()))
    rows = ([title, *map(milliseconds, row.values())] for title, row in times.items())
    return table(["the quotient, milliseconds", *codes], rows)


SECTIONS = {"quotient": Section("Measured on {host}", measure, tabulate)}
