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


class Depth(NamedTuple):
    """The logic on a path.

    Of two paths, the one that is greater as a tuple has at least the levels of the other, however
    they go on. So only that one need be followed.
    """

    steps: int = 0
    """Its LUTs and its carry chains."""
    luts: int = 0

    def then(self, other: "Depth") -> "Depth":
        """This path followed by another."""
        return Depth(self.steps + other.steps, self.luts + other.luts)

    @property
    def levels(self) -> int:
        """Its LUTs, and each carry chain after the first."""
        return max(self.luts, self.steps - 1)


WIRE, LUT, CHAIN = Depth(), Depth(steps=1, luts=1), Depth(steps=1)

Fanin = list[tuple[int, Depth]]
"""The nets that a cell's output follows within the cycle, each with the logic on the way."""


class Reach(NamedTuple):
    """A register, and the longest path between it and some net."""

    depth: Depth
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
    inputs: dict[int, Depth] = field(default_factory=dict)
    """The longest path between it and each net that enters the piece and leads to it."""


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
    sources = {out: [bit for bit, _ in fanin] for out, fanin in logic.items()}
    order = [out for out in TopologicalSorter(sources).static_order() if out in logic]
    leads_out = set(on_border)
    for out in reversed(order):
        for bit, depth in logic[out]:
            nets[bit].end = longer(nets[bit].end, nets[out].end, depth)
        if out in leads_out:
            leads_out.update(sources[out])
    for out in order:
        net = nets[out]
        for bit, depth in logic[out]:
            net.start = longer(net.start, nets[bit].start, depth)
            if out in leads_out:
                entering = nets[bit].inputs if nets[bit].driven else {bit: WIRE}
                for source, before in entering.items():
                    net.inputs[source] = max(net.inputs.get(source, WIRE), before.then(depth))

    routes = [
        Route(start.depth.levels, start.register, end)
        for bit, end in captured
        if (start := nets[bit].start)
    ]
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


def longer(known: Reach | None, other: Reach | None, depth: Depth) -> Reach | None:
    """Whichever path is longer: `known`, or `other` lengthened by `depth`."""
    if other is None:
        return known
    total = other.depth.then(depth)
    return known if known and known.depth >= total else Reach(total, other.register)


def _is_box(cell: Cell) -> bool:
    return bool(re.fullmatch(r"part\d+", cell["type"]))


def _connect(
    module: dict[str, Any],
) -> tuple[dict[int, Net], dict[int, Fanin], list[tuple[int, str]]]:
    """Reads a module's cells into three tables.

    The first has every net. The second has the fan-in of each net that logic drives. The third
    pairs each net that enters a register with that register's name.
    """
    nets: dict[int, Net] = defaultdict(Net)
    names: dict[int, str] = {}
    for name, wire in module["netnames"].items():
        for bit in wire["bits"]:
            nets[bit].is_reset |= name.endswith("rst_i")
            nets[bit].is_marked |= "max_fanout" in wire["attributes"]
            if not wire["hide_name"] and (bit not in names or "register" in wire["attributes"]):
                names[bit] = name

    logic: dict[int, Fanin] = {}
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
        logic.update(_logic(cell))
        if not cell["type"].startswith(("LUT", "INV", "MUXF", "CARRY")):
            held = [names[bit] for bit in pins["output"] if bit in names]
            label = held[0] if held and cell["hide_name"] else name
            # A memory's cells are numbered, and so are the words of one that became registers.
            register = Reach(WIRE, re.sub(r"(\.\d+)+(\.\w+)*$|\[\d+\]$|^\$.*", "", label) or "?")
            for bit in pins["output"]:
                nets[bit].start = register
            for bit in pins["input"]:
                nets[bit].end = register
                captured.append((bit, register.register))
    return nets, logic, captured


def _signals(bits: list[int | str]) -> list[int]:
    return [bit for bit in bits if isinstance(bit, int)]


def _logic(cell: Cell) -> Iterator[tuple[int, Fanin]]:
    """Each output that follows some inputs within the cycle.

    Reading a memory in LUTs counts as a LUT. A carry chain counts where a path enters it, and not
    again at CI, which only joins the chain's own cells.
    """
    kind, pins = cell["type"], cell["connections"]

    def on(pattern: str) -> list[int | str]:
        return [bit for port, bits in pins.items() if re.fullmatch(pattern, port) for bit in bits]

    def through(depth: Depth, bits: list[int | str]) -> Fanin:
        return [(bit, depth) for bit in _signals(bits)]

    if kind.startswith(("LUT", "INV", "MUXF")):
        ins = [bits[0] for port, bits in pins.items() if port != "O"]
        yield pins["O"][0], through(WIRE if kind.startswith("MUXF") else LUT, ins)
    elif kind == "CARRY4":
        for port in ("O", "CO"):
            for i, out in enumerate(pins.get(port, [])):
                entering = [*on("CYINIT"), *pins["S"][: i + 1], *pins["DI"][: i + (port == "CO")]]
                yield out, through(WIRE, on("CI")) + through(CHAIN, entering)
    elif re.match(r"SRL|RAM\d", kind):
        addresses = {f"DO{port}": f"ADDR{port}" for port in "ABCDEFGH"}
        addresses |= {"DPO": r"DPRA\d*", "SPO": r"A\d*", "O": r"A\d*", "Q": r"A\d*"}
        for port in addresses.keys() & pins.keys():
            yield from ((out, through(LUT, on(addresses[port]))) for out in pins[port])
