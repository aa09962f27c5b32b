"""Our prover for gnark beside gnark's own, from the program in go/gnark-prover."""

import json
import subprocess
from functools import partial
from typing import Any

from . import vector_codes
from .section import Inputs, Section, against, milliseconds, table

LEAST_SPEED = 1.6


def measure(inputs: Inputs) -> dict[str, Any]:
    """Runs the program once for each instruction set, and gives its figures by that one's name."""
    printed = vector_codes.under_each(
        partial(subprocess.check_output, inputs.work / "gnark-prover")
    )
    return {code: json.loads(text) for code, text in printed.items()}


def tabulate(data: dict[str, Any]) -> str:
    """A table with a row for each circuit and instruction set."""
    columns = "constraints", "gnark, ms", "ours, ms", "our speed over gnark's", "`NewProver`, ms"
    rows = (
        [
            f"{each['title']}, ours with {code}",
            f"{each['constraints']:,}",
            milliseconds(each["gnark"]),
            milliseconds(each["ours"]),
            against(each["gnark"] / each["ours"], LEAST_SPEED),
            milliseconds(each["opening"]),
        ]
        for code, circuits in data.items()
        for each in circuits
    )
    return table(["a proof on BN254", *columns], rows)


SECTIONS = {"gnark": Section("Measured on {host}", measure, tabulate)}
