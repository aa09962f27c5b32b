"""Holds the netlist to its floorplan: only a pair of registers may join two SLRs."""

from collections import Counter
from collections.abc import Iterator, Sequence

from codegen.floorplan import PORTS, Floorplan, matches

from .borders import Route
from .kernel import Instance, below
from .wiring import Port, Wiring


def wires(instances: Sequence[Instance], floorplan: Floorplan) -> dict[str, int]:
    """How many signals pass between each two neighbouring SLRs."""
    counts: Counter[str] = Counter()
    for instance in instances:
        slrs = sorted(set(floorplan.slrs(instance.path)))
        if len(slrs) == 2:
            counts[" and ".join(slrs)] += instance.area.ff // 2
    return dict(sorted(counts.items()))


def faults(wiring: Wiring, floorplan: Floorplan) -> list[str]:
    """A message for each way in which the netlist breaks the floorplan, without repeats."""
    found = [*_of_instances(wiring.instances, floorplan), *_of_nets(wiring, floorplan)]
    return list(dict.fromkeys(found))


def _of_instances(instances: Sequence[Instance], floorplan: Floorplan) -> Iterator[str]:
    left_out = [instance.path.split(".") for instance in instances if not instance.outline]
    for pattern in floorplan.places:
        names = pattern.split(".")
        hidden = any(all(map(matches, names, path)) for path in left_out)
        if not hidden and not any(matches(pattern, instance.path) for instance in instances):
            yield f"the floorplan names {pattern}, but the kernel has no such instance"

    for instance in instances:
        if floorplan.is_placed(instance.path) and not instance.kept:
            yield f"{instance.path} is in the floorplan, but has no keep_hierarchy"
        first, last = floorplan.slrs(instance.path)
        if first != last and not _is_pair_of_registers(instance):
            yield f"{instance.path} joins two SLRs, but is not just send_q and receive_q"
        if abs(int(first[-1]) - int(last[-1])) > 1:
            yield f"{instance.path} joins {first} and {last}, which are no neighbours"


def _is_pair_of_registers(instance: Instance) -> bool:
    outline = instance.outline
    return (
        outline is not None
        and outline.routes == [Route(0, "send_q", "receive_q")]
        and instance.area.lut == 0
        and instance.area.ff == 2 * sum(net.driven for net in outline.border.values())
        and not outline.children
    )


def _of_nets(wiring: Wiring, floorplan: Floorplan) -> Iterator[str]:
    slrs = {instance: floorplan.slrs(instance.path) for instance in wiring.instances}
    for stretches in wiring.nets.values():
        sides: dict[str, str] = {}
        for instance, net in sorted(stretches, key=lambda stretch: not stretch[1].driven):
            if instance.outline and (net.driven or net.ends):
                slr = PORTS if isinstance(net, Port) else slrs[instance][net.driven]
                near = net.start if net.driven else net.end
                sides.setdefault(slr, below(instance.path, near.register if near else ""))
        if len(sides) > 1:
            ends = " and ".join(f"{name or 'the kernel'} in {slr}" for slr, name in sides.items())
            yield f"no slr_crossing lies between {ends}"
