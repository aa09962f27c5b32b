"""Joins the pieces at their borders again, and finds the long paths and the large nets."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from graphlib import TopologicalSorter
from typing import NamedTuple

from .borders import LUT, WIRE, Net, Reach, Route, longer
from .kernel import Instance, below

Stretch = tuple[Instance, Net]
"""The part of a net that lies in one piece, where the net crosses several."""


class Port(Net):
    """What lies beyond a port of the top, or of a module that is left out."""


class Load(NamedTuple):
    """A net's number of ends. A register before it and one after it serve to name it."""

    ends: int
    route: Route
    is_logic: bool

    def __str__(self) -> str:
        start = f"logic after {self.route.start}" if self.is_logic else self.route.start
        return f"{start}, on its way to {self.route.end}"


class Wiring:
    """The nets that cross the borders of pieces. The top's ports count as registers."""

    def __init__(self, instances: Sequence[Instance]) -> None:
        self.instances = instances
        self._joined: dict[tuple[Instance, int], tuple[Instance, int]] = {}
        for instance in instances:
            if instance.parent and instance.outline:
                for port, outside in instance.connections.items():
                    for outer, inner in zip(outside, instance.outline.ports[port], strict=False):
                        if isinstance(outer, int) and isinstance(inner, int):
                            self._join((instance, inner), (instance.parent, outer))

        self.nets: dict[tuple[Instance, int], list[Stretch]] = defaultdict(list)
        """Each net's stretches that have cells on them, are a reset, or have `max_fanout`."""
        for instance in instances:
            for bit, net in instance.outline.border.items() if instance.outline else ():
                if net.driven or net.ends or net.is_reset or net.is_marked:
                    self.nets[self.find(instance, bit)].append((instance, net))
        self._add_ports()
        self._starts = self._longest_paths()

    def find(self, instance: Instance, bit: int) -> tuple[Instance, int]:
        """The key in `nets` of a piece's net."""
        key = (instance, bit)
        while key in self._joined:
            key = self._joined[key]
        return key

    def routes(self) -> Iterator[tuple[Instance, Route]]:
        """The longest paths, each with the piece in which it ends."""
        for instance in self.instances:
            for route in instance.outline.routes if instance.outline else ():
                first, last = (below(instance.path, name) for name in (route.start, route.end))
                yield instance, Route(route.levels, first, last)
        for key, stretches in self.nets.items():
            if start := self._starts.get(key):
                for instance, net in stretches:
                    if net.end:
                        end = below(instance.path, net.end.register)
                        levels = start.depth.then(net.end.depth).levels
                        yield instance, Route(levels, start.register, end)

    def loads(self) -> Iterator[tuple[Instance, Load]]:
        """The largest nets that Vivado is not told to replicate, each with its driver's piece."""
        for instance in self.instances:
            for net in instance.outline.inner if instance.outline else ():
                start = net.start and Reach(net.start.depth, below(instance.path, net.start[1]))
                yield from _load(
                    [(instance, net)], start or Reach(LUT, "a port of " + instance.path)
                )
        for key, stretches in self.nets.items():
            if start := self._starts.get(key):
                yield from _load(stretches, start)

    def _join(self, inner: tuple[Instance, int], outer: tuple[Instance, int]) -> None:
        inner, outer = self.find(*inner), self.find(*outer)
        if inner != outer:
            self._joined[inner] = outer

    def _add_ports(self) -> None:
        """Ends the nets at the ports of the top and of the modules left out, as registers would."""
        top = self.instances[0]
        assert top.outline
        sides = [(top, top, top.outline.ports)]
        sides += [
            (i, i.parent, i.connections) for i in self.instances if i.parent and not i.outline
        ]
        for owner, home, ports in sides:
            for port, bits in ports.items():
                for key in {self.find(home, bit) for bit in bits if isinstance(bit, int)}:
                    reads = any(net.driven for _, net in self.nets[key])
                    at = Reach(WIRE, port)
                    net = Port(ends=1, end=at) if reads else Port(driven=True, start=at)
                    self.nets[key].append((owner, net))

    def _longest_paths(self) -> dict[tuple[Instance, int], Reach | None]:
        starts: dict[tuple[Instance, int], Reach | None] = {}
        inputs = {}
        for key, stretches in self.nets.items():
            for instance, net in stretches:
                if net.start:
                    starts[key] = Reach(net.start.depth, below(instance.path, net.start.register))
                if net.inputs:
                    inputs[key] = [(self.find(instance, bit), n) for bit, n in net.inputs.items()]
        sources = {key: [source for source, _ in pairs] for key, pairs in inputs.items()}
        for key in TopologicalSorter(sources).static_order():
            for source, depth in inputs.get(key, ()):
                starts[key] = longer(starts.get(key), starts.get(source), depth)
        return starts


def _kept(instance: Instance) -> Instance:
    """The instance or its nearest ancestor that Vivado does not flatten into its parent."""
    return instance if instance.kept or not instance.parent else _kept(instance.parent)


def _load(stretches: Sequence[Stretch], start: Reach) -> Iterator[tuple[Instance, Load]]:
    driver, source = next(stretch for stretch in stretches if stretch[1].driven)
    is_logic = start.depth != WIRE
    if not is_logic and source.is_marked:
        # Vivado makes no copies of a register for the ends beyond a kept border.
        stretches = [stretch for stretch in stretches if _kept(stretch[0]) is not _kept(driver)]
    if not stretches or (not is_logic and any(net.is_reset for _, net in stretches)):
        return
    reader, net = max(stretches, key=lambda stretch: stretch[1].ends)
    end = below(reader.path, net.end.register if net.end else "")
    ends = sum(net.ends for _, net in stretches)
    yield driver, Load(ends, Route(start.depth.levels, start.register, end), is_logic)
