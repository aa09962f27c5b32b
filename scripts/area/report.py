"""Holds a mapped design against the limits of platform/u55c.toml."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

from codegen import declaration
from codegen.floorplan import Floorplan

from . import crossings
from .kernel import Instance
from .netlist import RESOURCES, Area
from .wiring import Wiring

Report = dict[str, Any]
Limits = Mapping[str, float]


def limits_of(curve: str, profile: str = "default") -> Limits:
    """The limits of platform/u55c.toml for one card."""
    card = declaration("u55c")
    own = card["own_limits"]
    return {**card["limits"], **own.get(curve, {}), **own.get(f"{curve}_{profile}", {})}


def of_module(instances: Sequence[Instance], limits: Limits) -> Report:
    """The report on a module that was mapped alone, with a block for each kind of piece in it."""
    return _summary(Wiring(instances), lambda i: i.module, limits)


def of_kernel(instances: Sequence[Instance], floorplan: Floorplan, limits: Limits) -> Report:
    """The kernel's figures, then its blocks, its SLRs and the limits that it breaks."""
    wiring = Wiring(instances)
    blocks = {instance: floorplan.block(instance.path) for instance in instances}
    report = _summary(wiring, blocks.__getitem__, limits)
    report["blocks"] = {n: report["blocks"][n] for n in floorplan.blocks if n in report["blocks"]}

    used: dict[str, Area] = defaultdict(Area)
    homes: dict[str, set[str]] = defaultdict(set)
    for instance in instances:
        slrs = set(floorplan.slrs(instance.path))
        homes[blocks[instance]] |= slrs
        for slr in slrs:
            used[slr] += replace(instance.area, ff=instance.area.ff // len(slrs))
    for name, block in report["blocks"].items():
        block["slr"] = ", ".join(sorted(homes[name]))

    report["slrs"] = slr_shares(used)
    report["wires"] = crossings.wires(instances, floorplan)
    report["failures"] += [*slr_failures(report, limits), *crossings.faults(wiring, floorplan)]
    return report


def slr_shares(used: Mapping[str, Area]) -> Report:
    """For each SLR: what is `used`, its `budget` and its `share`.

    The budget is what the HLS kernels leave of the SLR. The share counts them as used.
    """
    card = declaration("u55c")
    slrs = {}
    for slr, whole in card["slrs"].items():
        area = asdict(used.get(slr, Area()))
        aside = dict.fromkeys(RESOURCES, 0) | card["set_aside"].get(slr, {})
        slrs[slr] = {
            "used": {name: area[name] for name in RESOURCES},
            "budget": {name: whole[name] - aside[name] for name in RESOURCES},
            "share": {name: (area[name] + aside[name]) / whole[name] for name in RESOURCES},
        }
    return slrs


def slr_failures(report: Report, limits: Limits) -> list[str]:
    """A message for each SLR that is too full, and each boundary that has too many wires."""
    failures = [
        f"{slr}'s {name} is {figures['used'][name]:,}, which fills it to {share:.1%}, "
        f"over the limit of {limit:.0%}"
        for slr, figures in report["slrs"].items()
        for name, share in figures["share"].items()
        if share > (limit := limits.get(f"slr_{name}", 1))
    ]
    return failures + [
        f"{count:,} wires join {slrs}, over the limit of {limits['slr_wires']:,}"
        for slrs, count in report["wires"].items()
        if count > limits["slr_wires"]
    ]


def area_failures(blocks: Mapping[str, Area], limits: Limits) -> list[str]:
    """A message for each limit on resources or carry chains that is broken, and for bare DSPs."""
    whole = asdict(sum(blocks.values(), Area()))
    failures = [
        f"the kernel's {name} is {whole[name]:,}, over the limit of {limits[name]:,}"
        for name in (*RESOURCES, "carry_bits")
        if name in limits and whole[name] > limits[name]
    ]
    return failures + [
        f"{name}: no register after {area.unregistered_dsps} of its DSPs"
        for name, area in blocks.items()
        if area.unregistered_dsps
    ]


def _summary(wiring: Wiring, block_of: Callable[[Instance], str], limits: Limits) -> Report:
    areas: dict[str, Area] = defaultdict(Area)
    paths, nets = defaultdict(set), defaultdict(set)
    for instance in wiring.instances:
        areas[block_of(instance)] += instance.area
    for instance, route in wiring.routes():
        paths[block_of(instance)].add((route.levels, f"from {route.start} to {route.end}"))
    for instance, load in wiring.loads():
        nets[block_of(instance)].add((load.ends, str(load)))

    blocks = {}
    for name, area in areas.items():
        (levels, path), (ends, net) = (max(of[name], default=(0, "")) for of in (paths, nets))
        areas[name] = replace(area, levels=levels, fan_out=ends)
        blocks[name] = asdict(areas[name]) | {"longest_path": path, "largest_net": net}

    failures = area_failures(areas, limits)
    failures += _over(limits["levels"], "levels", paths.values())
    failures += _over(limits["fan_out"], "ends on", nets.values())
    return asdict(sum(areas.values(), Area())) | {"blocks": blocks, "failures": failures}


def _over(limit: float, unit: str, groups: Iterable[set[tuple[int, str]]]) -> list[str]:
    """A message for each figure above the limit, the worst first.

    Of places whose names differ only in their indices, just the worst is named.
    """
    lines: dict[str, str] = {}
    for figure, where in sorted(
        (f for group in groups for f in group if f[0] > limit), reverse=True
    ):
        lines.setdefault(re.sub(r"\[\d+\]", "", where), f"{figure:,} {unit} {where}")
    return list(lines.values())
