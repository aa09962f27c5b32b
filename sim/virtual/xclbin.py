"""Links an xclbin for the virtual cards, from the real connectivity file and kernel signatures.

XRT reads it as it would one from v++. The layouts are those of XRT's xclbin.h. In place of a
bitstream it holds the name of a Verilated board, and where each compute unit is plugged into it.
"""

import argparse
import hashlib
import json
import struct
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, tostring

from codegen.protocol import ASSUMED, CHANNEL_BYTES, CONSTANTS
from codegen.vitis import RTL_KERNEL, RTL_STREAMS

from .kernels import CONNECTIVITY, End, Wiring, hls_kernel, read_wiring

PLATFORM = b"xilinx_u55c_gen3x16_xdma_3_202210_1"
CHANNELS = 32


class Section(IntEnum):
    """XRT's axlf_section_kind."""

    BITSTREAM = 0
    EMBEDDED_METADATA = 2
    MEM_TOPOLOGY = 6
    CONNECTIVITY = 7
    IP_LAYOUT = 8
    CLOCK_FREQ_TOPOLOGY = 11
    KEYVALUE_METADATA = 15
    GROUP_TOPOLOGY = 26
    GROUP_CONNECTIVITY = 27


@dataclass(frozen=True)
class Argument:
    """An HLS kernel's argument, and its place among the control registers."""

    name: str
    mode: str
    offset: int
    size: int


def arguments_of(kernel: str) -> list[Argument]:
    """A kernel's arguments with their registers, laid out as by Vitis HLS.

    They start at 0x10, and a reserved word follows each.
    """
    source = hls_kernel(kernel)
    arguments, offset = [], 0x10
    for name in source.arguments:
        mode = source.mode(name)
        size = 4 if mode == "s_axilite" else 8
        arguments.append(Argument(name, mode, 0 if mode == "axis" else offset, size))
        offset += 0 if mode == "axis" else size + 4
    return arguments


def design_keys(curve: str, profile: str) -> dict[str, str]:
    """The keys by which the host knows an xclbin. `make hw` writes the same."""
    return {
        "optimsm_curve": curve,
        "optimsm_profile": profile,
        "optimsm_protocol": str(CONSTANTS["version"]),
    }


def _controlled(wiring: Wiring) -> dict[str, int]:
    """The address of each unit's control registers. XRT numbers the units in this order."""
    units = sorted(unit for unit, kernel in wiring.units.items() if kernel != RTL_KERNEL)
    return {unit: 0x800000 + 0x10000 * index for index, unit in enumerate(units)}


def _metadata(wiring: Wiring) -> bytes:
    qualifiers = {"s_axilite": "0", "m_axi": "1", "axis": "4"}
    project = Element("project", name="optimsm")
    core = SubElement(SubElement(SubElement(project, "platform"), "device"), "core")
    core.set("target", "bitstream")
    for name in sorted(set(wiring.units.values()) - {RTL_KERNEL}):
        control = hls_kernel(name).mode("return")
        kernel = SubElement(core, "kernel", name=name, language="c", hwControlProtocol=control)
        SubElement(kernel, "port", name="s_axilite", mode="slave", range="0x1000", dataWidth="32")
        for index, argument in enumerate(arguments_of(name)):
            SubElement(
                kernel,
                "arg",
                name=argument.name,
                id=str(index),
                addressQualifier=qualifiers[argument.mode],
                port=argument.mode,
                offset=hex(argument.offset),
                size=hex(argument.size),
                hostOffset="0x0",
                hostSize=hex(argument.size),
                type="unsigned int" if argument.mode == "s_axilite" else "void*",
            )
        for unit, address in _controlled(wiring).items():
            if wiring.units[unit] == name:
                instance = SubElement(kernel, "instance", name=unit)
                SubElement(instance, "addrRemap", base=hex(address), port="s_axilite")
    return tostring(project, encoding="unicode").encode()


def _table(count_format: str, rows: list[bytes]) -> bytes:
    return struct.pack(count_format, len(rows)) + b"".join(rows)


def _ip_layout(wiring: Wiring) -> bytes:
    kernel_type, interrupts, chained, free_running, no_address = 1, 1, 1 << 8, 2 << 8, 2**64 - 1
    addresses = _controlled(wiring)
    rows = []
    for unit, kernel in wiring.units.items():
        control = chained | interrupts if unit in addresses else free_running
        name = f"{kernel}:{unit}".encode()
        rows.append(
            struct.pack("<IIQ64s", kernel_type, control, addresses.get(unit, no_address), name)
        )
    return _table("<i4x", rows)


def _memory(wiring: Wiring, banks: list[range]) -> tuple[bytes, bytes]:
    """The xclbin's sections that list the memory banks, and which port reaches which bank."""
    hbm, used = 6, 1
    topology = [
        struct.pack(
            "<BB6xQQ16s",
            hbm,
            used,
            len(bank) * CHANNEL_BYTES // 1024,
            bank.start * CHANNEL_BYTES,
            b"HBM[%d]" % bank.start if len(bank) == 1 else b"MBG[%d:%d]" % (bank.start, bank[-1]),
        )
        for bank in banks
    ]
    connections = [
        struct.pack(
            "<iii",
            list(hls_kernel(wiring.units[unit]).arguments).index(port),
            list(wiring.units).index(unit),
            index,
        )
        for (unit, port), channels in wiring.channels.items()
        for index, bank in enumerate(banks)
        if set(bank) <= set(channels)
    ]
    return _table("<i4x", topology), _table("<i", connections)


def _clocks(kernel_mhz: int) -> bytes:
    """The xclbin's section that lists a U55C's three clocks, in the platform's order."""
    clocks = [(450, 3, b"hbm_aclk"), (500, 2, b"KERNEL_CLK"), (kernel_mhz, 1, b"DATA_CLK")]
    return _table("<h", [struct.pack("<HB5x128s", *clock) for clock in clocks])


def _bitstream(wiring: Wiring, board: str) -> bytes:
    peers: dict[End, End] = {}
    for stream in wiring.streams:
        peers |= {stream.source: stream.sink, stream.sink: stream.source}
    lines = [board]
    for unit in _controlled(wiring):
        arguments = arguments_of(wiring.units[unit])
        (memory,) = (argument for argument in arguments if argument.mode == "m_axi")
        (axis,) = (argument for argument in arguments if argument.mode == "axis")
        channels = wiring.channels[unit, memory.name]
        numbers = [
            RTL_STREAMS.index(peers[unit, axis.name][1]),
            channels.start * CHANNEL_BYTES,
            channels.stop * CHANNEL_BYTES,
            memory.offset,
            *(argument.offset for argument in arguments if argument.mode == "s_axilite"),
        ]
        lines.append(" ".join(map(str, numbers)))
    return "\n".join(lines).encode()


def _container(sections: dict[Section, bytes]) -> bytes:
    opening = struct.pack("<8si284xQ", b"xclbin2", -1, 0)
    header, entry = struct.Struct("<Q16xHBB20x64s16s16xI4x"), struct.Struct("<I20xQQ")
    start = len(opening) + header.size + entry.size * len(sections)
    entries, body = b"", b""
    for kind, contents in sections.items():
        entries += entry.pack(kind, start + len(body), len(contents))
        body += contents + bytes(-len(contents) % 8)
    uuid = hashlib.sha256(body).digest()[:16]
    fields = header.pack(start + len(body), 0, 2, 1, PLATFORM, uuid, len(sections))
    return opening + fields + entries + body


def link(board: str, keys: dict[str, str], connectivity: str, clock_mhz: int) -> bytes:
    """An xclbin that loads the board CURVE_PROFILE, whatever its keys claim."""
    wiring = read_wiring(connectivity)
    singles = [range(channel, channel + 1) for channel in range(CHANNELS)]
    groups = [channels for channels in wiring.channels.values() if len(channels) > 1]
    pairs = {"key_values": [{"key": key, "value": value} for key, value in keys.items()]}
    sections = {
        Section.BITSTREAM: _bitstream(wiring, board),
        Section.EMBEDDED_METADATA: _metadata(wiring),
        Section.IP_LAYOUT: _ip_layout(wiring),
        Section.CLOCK_FREQ_TOPOLOGY: _clocks(clock_mhz),
        Section.KEYVALUE_METADATA: json.dumps(pairs, separators=(",", ":")).encode(),
    }
    sections[Section.MEM_TOPOLOGY], sections[Section.CONNECTIVITY] = _memory(wiring, singles)
    sections[Section.GROUP_TOPOLOGY], sections[Section.GROUP_CONNECTIVITY] = _memory(
        wiring, singles + groups
    )
    return _container(sections)


def main() -> None:
    """Writes the xclbin that the command line names."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, help="CURVE_PROFILE.xclbin")
    out: Path = parser.parse_args().out
    curve, profile = out.stem.split("_")
    connectivity = CONNECTIVITY.read_text(encoding="utf-8")
    out.write_bytes(link(out.stem, design_keys(curve, profile), connectivity, ASSUMED["clock_mhz"]))


if __name__ == "__main__":
    main()
