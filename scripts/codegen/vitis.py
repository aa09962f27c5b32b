"""What Vivado needs to know of one card: a Verilog top, and the settings of scripts/vitis."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from . import BANNER, PLATFORM, declaration
from .curves import curves
from .floorplan import HOME, Floorplan
from .protocol import CONSTANTS, PROFILES
from .rtl_curve import form

RTL_KERNEL = "msm"
RTL_INPUTS = [*(f"points{lane}" for lane in range(CONSTANTS["lanes"])), "digits"]
RTL_STREAMS = [*RTL_INPUTS, "reports"]
"""The RTL kernel's streams, in the order of the host's ports."""

_INSTANCE = "u_kernel"
_RTL = PLATFORM.parent / "rtl"


def _top(profile: str) -> str:
    """A Verilog top that fixes the kernel's profile. The packager takes no SystemVerilog top."""
    ports = {"ap_clk": "input wire", "ap_rst_n": "input wire"}
    for stream in RTL_STREAMS:
        forward, back = ("input", "output") if stream in RTL_INPUTS else ("output", "input")
        ports[f"{stream}_tvalid"] = f"{forward} wire"
        ports[f"{stream}_tready"] = f"{back} wire"
        ports[f"{stream}_tdata"] = f"{forward} wire [{CONSTANTS['word_bits'] - 1}:0]"
    lines = [
        f"// {BANNER}",
        f"module {RTL_KERNEL} (",
        ",\n".join(f"    {kind} {name}" for name, kind in ports.items()),
        ");",
        f"  msm_kernel #(.Profile({PROFILES[profile].id})) {_INSTANCE} (",
        ",\n".join(f"      .{name}({name})" for name in ports),
        "  );",
        "endmodule",
    ]
    return "\n".join([*lines, ""])


def sources(curve: str) -> list[Path]:
    """The source files of the synthesisable kernel, which come after its generated packages."""
    lists = [_RTL / f"{form(curves()[curve])}.f", _RTL / "sources.f"]
    lines = [line for file in lists for line in file.read_text(encoding="utf-8").splitlines()]
    return [_RTL / line for line in lines if line.endswith(".sv")]


def _cells(pairs: Iterable[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    """Turns the paths below the kernel into Vivado's. Parents come first, so a child can differ."""
    for path, value in sorted(pairs, key=lambda pair: (bool(pair[0]), pair[0].count("."))):
        # Vivado puts a slash below an instance, and keeps the dot below a generate block.
        yield re.sub(r"(\bu_\w+)\.", r"\1/", f"{_INSTANCE}.{path}".rstrip(".")), value


def _placements(floorplan: Floorplan) -> Iterator[str]:
    """Patterns for `get_cells`, each followed by its SLR."""
    places = [("", HOME)]
    for pattern, (first, last) in floorplan.places.items():
        if first == last:
            places.append((pattern, first))
        else:
            places += [(f"{pattern}.send_q_reg*", first), (f"{pattern}.receive_q_reg*", last)]
    return chain.from_iterable(_cells(places))


def _blocks(floorplan: Floorplan) -> Iterator[str]:
    """Patterns for Tcl's `string match`, each followed by the name of its block."""
    blocks = [
        (pattern, name) for name, patterns in floorplan.blocks.items() for pattern in patterns
    ]
    for pattern, name in _cells([("", floorplan.block("")), *blocks]):
        yield from (re.sub(r"[\[\]]", r"\\\g<0>", pattern), name)


def _list(items: Iterable[str]) -> str:
    return "{" + " ".join(f"{{{item}}}" for item in items) + "}"


def files(curve: str, profile: str, folder: Path) -> dict[str, str]:
    """The top and the Tcl settings by file name, for a `folder` that has the curve's packages."""
    floorplan = Floorplan.of(curve, profile)
    settings = {
        "folder": f"{{{folder.resolve()}}}",
        "kernel": RTL_KERNEL,
        "part": declaration("u55c")["part"],
        "streams": _list(RTL_STREAMS),
        "sources": _list(map(str, sources(curve))),
        "placements": _list(_placements(floorplan)),
        "blocks": _list(_blocks(floorplan)),
    }
    variables = [f"  variable {name} {value}" for name, value in settings.items()]
    script = [f"# {BANNER}", "namespace eval optimsm {", *variables, "}", ""]
    return {f"{RTL_KERNEL}.v": _top(profile), "settings.tcl": "\n".join(script)}
