"""What a mapped piece does between its registers and its borders, so that pieces can be joined."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from graphlib import TopologicalSorter
from typing import Any, NamedTuple

from .netlist import Cell

Ports = dict[str, list[int | str]]
"""The net of each bit of each port. A constant is a string."""

_CLOCK_PINS = ("C", "CLK", "WCLK", "CLKARDCLK", "CLKBWRCLK")


class Reach(NamedTuple):
    """A register, and the LUTs on the longest path between it and some net."""

    levels: int
    register: str


class Route(NamedTuple):
    """The longest path between two registers."""

    levels: int
    start: str
    end: str


@dataclass
class Net:
    """A net, as far as it lies in one piece."""

    ends: int = 0
    """The pins that it drives, clock pins aside."""
    driven: bool = False
    is_reset: bool = False
    is_marked: bool = False
    """Whether it has the attribute `max_fanout`."""
    start: Reach | None = None
    end: Reach | None = None
    inputs: dict[int, int] = field(default_factory=dict)
    """The LUTs between it and each net that enters the piece and leads to it."""


@dataclass(frozen=True)
class Outline:
    """A piece without its cells."""

    ports: Ports
    children: dict[str, tuple[str, Ports]]
    """The instance's name and its connections, by the type of each black box."""
    border: dict[int, Net]
    """The nets on the ports of the piece and of its black boxes."""
    inner: list[Net]
    """Among the nets within the piece, the one with the most ends between each two registers."""
    routes: list[Route]
    """The longest path into each register that stays within the piece."""


def outline(module: dict[str, Any]) -> Outline:
    """Reduces a mapped module, in Yosys's JSON, to its paths and the nets on its border."""
    ports = {name: port["bits"] for name, port in module["ports"].items()}
    cells = module["cells"].items()
    children = {cell["type"]: (name, cell["connections"]) for name, cell in cells if _is_box(cell)}
    on_border = {
        bit
        for connections in (ports, *(child[1] for child in children.values()))
        for bits in connections.values()
        for bit in bits
        if isinstance(bit, int)
    }

    nets, logic, captured = _connect(module)
    order = list(TopologicalSorter({out: ins for out, (_, ins) in logic.items()}).static_order())
    steps = [(out, *logic[out]) for out in order if out in logic]
    leads_out = set(on_border)
    for out, levels, ins in reversed(steps):
        for net in (nets[bit] for bit in ins):
            net.end = longer(net.end, nets[out].end, levels)
        if out in leads_out:
            leads_out.update(ins)
    for out, levels, ins in steps:
        net = nets[out]
        for bit in ins:
            net.start = longer(net.start, nets[bit].start, levels)
            if out in leads_out:
                for source, before in (nets[bit].inputs if nets[bit].driven else {bit: 0}).items():
                    net.inputs[source] = max(net.inputs.get(source, 0), before + levels)

    routes = [Route(*start, end) for bit, end in captured if (start := nets[bit].start)]
    inner = [net for bit, net in nets.items() if net.driven and bit not in on_border]
    inner.sort(key=lambda net: net.ends)
    return Outline(
        ports,
        children,
        border={bit: nets[bit] for bit in on_border},
        inner=list(
            {(net.start, net.end, net.is_reset, net.is_marked): net for net in inner}.values()
        ),
        routes=list({route.end: route for route in sorted(routes)}.values()),
    )


def longer(known: Reach | None, other: Reach | None, levels: int) -> Reach | None:
    """Whichever path has more LUT levels: `known`, or `other` lengthened by `levels`."""
    if other is None or (known is not None and known.levels >= other.levels + levels):
        return known
    return Reach(other.levels + levels, other.register)


def _is_box(cell: Cell) -> bool:
    return bool(re.fullmatch(r"part\d+", cell["type"]))


def _connect(
    module: dict[str, Any],
) -> tuple[dict[int, Net], dict[int, tuple[int, list[int]]], list[tuple[int, str]]]:
    """Reads a module's cells into three tables.

    The first has every net. The second has the LUT levels and the input nets of each net that logic
    drives. The third pairs each net that enters a register with that register's name.
    """
    nets: dict[int, Net] = defaultdict(Net)
    names: dict[int, str] = {}
    for name, wire in module["netnames"].items():
        for bit in wire["bits"]:
            nets[bit].is_reset |= name.endswith("rst_i")
            nets[bit].is_marked |= "max_fanout" in wire["attributes"]
            if not wire["hide_name"] and (bit not in names or "register" in wire["attributes"]):
                names[bit] = name

    logic: dict[int, tuple[int, list[int]]] = {}
    captured: list[tuple[int, str]] = []
    for name, cell in module["cells"].items():
        if _is_box(cell):
            continue
        pins: dict[str, list[int]] = {"input": [], "output": []}
        for port, bits in cell["connections"].items():
            if port not in _CLOCK_PINS or (cell["type"], port) == ("DSP48E2", "C"):
                pins[cell["port_directions"][port]] += _signals(bits)
        for bit in pins["input"]:
            nets[bit].ends += 1
        for bit in pins["output"]:
            nets[bit].driven = True
        logic |= {out: (levels, _signals(ins)) for out, levels, ins in _logic(cell)}
        if not cell["type"].startswith(("LUT", "INV", "MUXF", "CARRY")):
            held = [names[bit] for bit in pins["output"] if bit in names]
            label = held[0] if held and cell["hide_name"] else name
            # A memory's cells are numbered, and so are the words of one that became registers.
            register = Reach(0, re.sub(r"(\.\d+)+(\.\w+)*$|\[\d+\]$|^\$.*", "", label) or "?")
            for bit in pins["output"]:
                nets[bit].start = register
            for bit in pins["input"]:
                nets[bit].end = register
                captured.append((bit, register.register))
    return nets, logic, captured


def _signals(bits: list[int | str]) -> list[int]:
    return [bit for bit in bits if isinstance(bit, int)]


def _logic(cell: Cell) -> Iterator[tuple[int, int, list[int | str]]]:
    """Each output that follows some inputs within the cycle, with the LUTs on the way.

    A carry chain is no level, but the LUT before it is one. So is the reading of a memory in LUTs.
    """
    kind, pins = cell["type"], cell["connections"]

    def on(pattern: str) -> list[int | str]:
        return [bit for port, bits in pins.items() if re.fullmatch(pattern, port) for bit in bits]

    if kind.startswith(("LUT", "INV", "MUXF")):
        ins = [bits[0] for port, bits in pins.items() if port != "O"]
        yield pins["O"][0], int(not kind.startswith("MUXF")), ins
    elif kind == "CARRY4":
        for port in ("O", "CO"):
            for i, out in enumerate(pins.get(port, [])):
                generates = pins["DI"][: i + (port == "CO")]
                yield out, 0, [*on("CI|CYINIT"), *pins["S"][: i + 1], *generates]
    elif re.match(r"SRL|RAM\d", kind):
        addresses = {f"DO{port}": f"ADDR{port}" for port in "ABCDEFGH"}
        addresses |= {"DPO": r"DPRA\d*", "SPO": r"A\d*", "O": r"A\d*", "Q": r"A\d*"}
        for port in addresses.keys() & pins.keys():
            yield from ((out, 1, on(addresses[port])) for out in pins[port])
