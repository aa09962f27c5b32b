"""Measures a mapped netlist, given as a module of Yosys's JSON."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, fields
from graphlib import TopologicalSorter
from typing import Any

Cell = dict[str, Any]

RESOURCES = ("lut", "ff", "dsp", "uram", "bram")

# What a primitive takes, by a pattern of its name. Shift registers and memories in LUTs count as
# the LUTs that they fill, and a LUT that only inverts counts too.
_COSTS = {
    r"LUT[1-6]|INV|SRL16E|SRLC32E|RAM(32|64)X1S": ("lut", 1),
    r"RAM(32|64)X1D|RAM128X1S": ("lut", 2),
    r"RAM(32|64)M|RAM128X1D|RAM256X1S": ("lut", 4),
    r"RAM32M16|RAM64M8|RAM256X1D|RAM512X1S|RAM32X16DR8|RAM64X8SW": ("lut", 8),
    r"FD[RSCP]E": ("ff", 1),
    r"DSP48E2": ("dsp", 1),
    r"URAM288": ("uram", 1),
    r"RAMB36E2": ("bram", 1),
    r"RAMB18E2": ("bram", 0.5),
    r"CARRY4|MUXF[789]|part\d+|\$scopeinfo": ("lut", 0),
}
_LOGIC = ("LUT", "INV", "MUXF", "CARRY")
_PEAKS = ("carry_bits", "logic_depth", "levels", "fan_out")


@dataclass(frozen=True)
class Area:
    """The resources and the longest paths of some logic. A sum keeps the longer paths."""

    lut: int = 0
    ff: int = 0
    dsp: int = 0
    uram: int = 0
    bram: int = 0
    unregistered_dsps: int = 0
    carry_bits: int = 0
    logic_depth: int = 0
    """Cells between two registers, where four bits of a carry chain are one cell."""
    levels: int = 0
    """LUTs between two registers, and each carry chain after the first."""
    fan_out: int = 0
    """The most pins on a net that is not a clock, a reset or marked for replication."""

    def __add__(self, other: "Area") -> "Area":
        def join(name: str) -> int:
            pair: list[int] = [getattr(self, name), getattr(other, name)]
            return max(pair) if name in _PEAKS else sum(pair)

        return Area(**{field.name: join(field.name) for field in fields(self)})


def measure(module: dict[str, Any]) -> Area:
    """Counts a module's resources and longest paths. Raises ValueError for an unknown cell."""
    cells: list[Cell] = list(module["cells"].values())
    used: dict[str, float] = defaultdict(float)
    for kind, count in Counter(cell["type"] for cell in cells).items():
        costs = [cost for pattern, cost in _COSTS.items() if re.fullmatch(pattern, kind)]
        if not costs:
            raise ValueError(f"the netlist holds {count} of {kind}, whose size is not known")
        resource, each = costs[0]
        used[resource] += count * each

    logic = [cell for cell in cells if cell["type"].startswith(_LOGIC)]
    carries = [cell for cell in cells if cell["type"] == "CARRY4"]
    return Area(
        **{resource: math.ceil(amount) for resource, amount in used.items()},
        unregistered_dsps=_unregistered_dsps(module),
        carry_bits=4 * _longest_path(carries, through=("CI", "CYINIT")),
        logic_depth=_longest_path(logic),
    )


def _nets(cell: Cell, direction: str, ports: tuple[str, ...] = ()) -> Iterator[int]:
    for port, bits in cell["connections"].items():
        if cell["port_directions"][port] == direction and (not ports or port in ports):
            yield from (bit for bit in bits if isinstance(bit, int))


def _longest_path(cells: list[Cell], through: tuple[str, ...] = ()) -> int:
    driver = {net: index for index, cell in enumerate(cells) for net in _nets(cell, "output")}
    sources = {
        index: {driver[net] for net in _nets(cell, "input", through) if net in driver}
        for index, cell in enumerate(cells)
    }
    length: dict[int, int] = {}
    for index in TopologicalSorter(sources).static_order():
        length[index] = 1 + max((length[source] for source in sources[index]), default=0)
    return max(length.values(), default=0)


def _unregistered_dsps(module: dict[str, Any]) -> int:
    """Counts the DSPs that neither use their own P register nor drive only flip-flops."""
    cells = module["cells"].values()
    exposed = {bit for port in module["ports"].values() for bit in port["bits"]}
    for cell in cells:
        if not cell["type"].startswith(("FD", "SRL", "$scopeinfo")):
            exposed.update(_nets(cell, "input"))
    return sum(
        int(cell["parameters"].get("PREG", "1"), 2) == 0
        and not exposed.isdisjoint(_nets(cell, "output"))
        for cell in cells
        if cell["type"] == "DSP48E2"
    )
