"""The section on what nvcc makes of each way to accumulate."""

from dataclasses import astuple
from typing import Any

import nvcc
from codegen.curves import groups
from codegen.host_curves import type_name

from .section import Inputs, Section, table

METHODS = {
    "default": "Accumulation",
    "`pairs`": "InPairs",
    "`tensor`": "OnTensorCores",
    "`spill`": "Spilling",
    "fixed work": "FixedWork",
}
ROWS = [
    *((group, method) for group in ("bls12-381", "bn254") for method in METHODS),
    ("bls12-377", "default"),
    *(
        (group, method)
        for group in ("bn254-g2", "bls12-381-g2", "mnt4-753")
        for method in ("default", "`spill`")
    ),
]


def measure(_: Inputs) -> list[list[Any]]:
    """Compiles the kernel of each of ROWS for sm_90, and returns the row with its counts."""
    kernels = [(METHODS[method], type_name(groups()[group])) for group, method in ROWS]
    counts = nvcc.count(kernels, "sm_90")
    return [[*row, *astuple(each)] for row, each in zip(ROWS, counts, strict=True)]


def tabulate(rows: list[list[Any]]) -> str:
    """A table of each kernel's instructions, registers and spills."""
    counts = ["instructions", "wide multiplies", "matrix multiplies", "registers", "bytes spilled"]
    cells = ([group, method, *(f"{n:,}" for n in rest)] for group, method, *rest in rows)
    return table(["group", "kernels", *counts], cells)


SECTIONS = {"kernels": Section("Counted in the SASS of nvcc 13.0 for sm_90", measure, tabulate)}
