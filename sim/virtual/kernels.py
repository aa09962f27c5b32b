"""The kernels as Vitis would meet them: their sources, and the file that wires them."""

import re
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CONNECTIVITY = ROOT / "connectivity" / "kernels.cfg"

End = tuple[str, str]
"""A compute unit and one of its ports."""


@dataclass(frozen=True)
class HlsKernel:
    """The top function of hls/NAME.cpp."""

    arguments: dict[str, str]
    """The type of each argument by its name, in order."""
    interfaces: dict[str, dict[str, str]]
    """The options of each port's INTERFACE pragma."""

    def mode(self, argument: str) -> str:
        """The mode of an argument's INTERFACE pragma. Without one it is a control register."""
        return self.interfaces.get(argument, {}).get("mode", "s_axilite")


def hls_kernel(name: str) -> HlsKernel:
    """Reads a kernel's signature and pragmas."""
    source = (ROOT / "hls" / f"{name}.cpp").read_text(encoding="utf-8")
    (signature,) = re.findall(rf"^void {name}\((.*?)\) {{", source, re.M | re.S)
    arguments = (argument.split() for argument in signature.split(","))
    pragmas = re.findall(r"^#pragma HLS INTERFACE (.*)", source, re.M)
    options = (dict(re.findall(r"(\w+)=(\w+)", pragma)) for pragma in pragmas)
    return HlsKernel(
        {argument: kind for kind, argument in arguments}, {each["port"]: each for each in options}
    )


@dataclass(frozen=True)
class Stream:
    """One stream_connect line."""

    source: End
    sink: End
    depth: int


@dataclass(frozen=True)
class Wiring:
    """The [connectivity] section of a v++ configuration."""

    units: dict[str, str]
    """The kernel of each compute unit."""
    channels: dict[End, range]
    """The HBM pseudo-channels behind each memory port."""
    streams: list[Stream]
    slrs: dict[str, str]


def read_wiring(text: str) -> Wiring:
    """Parses the [connectivity] section. Raises ValueError for a line that it does not know."""
    wiring = Wiring({}, {}, [], {})
    for line in text.splitlines():
        if found := re.fullmatch(r"nk=(\w+):(\d+)", line):
            wiring.units.update({f"{found[1]}_{i + 1}": found[1] for i in range(int(found[2]))})
        elif found := re.fullmatch(r"sp=(\w+)\.(\w+):HBM\[(\d+)(?::(\d+))?\]", line):
            last = int(found[4] or found[3])
            wiring.channels[found[1], found[2]] = range(int(found[3]), last + 1)
        elif found := re.fullmatch(r"stream_connect=(\w+)\.(\w+):(\w+)\.(\w+):(\d+)", line):
            wiring.streams.append(Stream((found[1], found[2]), (found[3], found[4]), int(found[5])))
        elif found := re.fullmatch(r"slr=(\w+):(SLR\d)", line):
            wiring.slrs[found[1]] = found[2]
        elif not re.fullmatch(r"(#.*|\[connectivity\])?", line):
            raise ValueError(f"unknown line of connectivity: {line}")
    return wiring
