"""Saved keys on BN254 as docs/tables.md defines them, made without the library."""

import struct
import zlib
from functools import cache
from pathlib import Path

import provers_files as files
from provers_files import sealed
from reference import CURVES, G2, Pair

BN = CURVES["bn254"]
SECTIONS = "a", "b1", "b2", "c", "h"
PLANES = 4

KEY_OF_VERSION_1 = Path(__file__).parent / "python" / "data" / "key-1.table"
"""The key of `trapdoor.chain(BN, 5)`, with 4 planes in each table. It must open for ever."""


def points_of(section, data):
    """A zkey's section as the reference has points."""
    scale = pow(2, -256, BN.p)
    values = [
        int.from_bytes(data[i : i + 32], "little") * scale % BN.p for i in range(0, len(data), 32)
    ]
    coordinates = list(map(Pair, values[::2], values[1::2])) if section == "b2" else values
    points = zip(coordinates[::2], coordinates[1::2], strict=True)
    return [None if x in (0, (0, 0)) else (x, y) for x, y in points]


@cache
def _planes(section, data):
    group = G2["bn254-g2"] if section == "b2" else BN
    points = points_of(section, data)
    shifted = ([group.multiply(2 ** (32 * plane), p) for p in points] for plane in range(PLANES))
    return [b"".join(files.encode(group, p, "montgomery") for p in plane) for plane in shifted]


def _table(section, planes, inputs, checked):
    number, size = (8, len(planes[0]) // 128) if section == "b2" else (2, len(planes[0]) // 64)
    first = inputs if section == "c" else 0
    role = (2, 0, 0) if section == "h" else (3, first, first + size)
    fields = b"OPTIMSM\x1a", 2, number, size, 16, PLANES, 2, *role, checked
    header = sealed(struct.pack("<8sIIQ7I8x", *fields))
    checksums = b"".join(struct.pack("<I", zlib.crc32(plane)) for plane in planes)
    origin = struct.pack("<32s32sQQ", b"zkey", section.encode(), size, 0)
    return header + b"".join(planes) + checksums + sealed(origin + header[60:])


def parts_of(zkey, changes=None, checked=True):
    """The seven parts for a small zkey. changes[section](planes) gives other planes for a table."""
    sections = files.sections(zkey)
    fixed = sections[2][84:]
    alpha_beta, beta, gamma = fixed[:128], fixed[128:256], fixed[256:384]
    tables = []
    for number, name in enumerate(SECTIONS, start=5):
        planes = (changes or {}).get(name, list)(_planes(name, sections[number]))
        tables.append(_table(name, planes, len(sections[3]) // 64, checked))
    start = alpha_beta + fixed[384:448] + beta + fixed[448:] + gamma + sections[3]
    return [start, *tables, sections[4][4:]]


def saved_key(parts, version=1, curve=2):
    """The whole file. With six parts it has no matrices."""
    start, *tables, terms = [*parts, b""][:7]
    covered = start, *(table[-88 - 4 * PLANES : -4] for table in tables), terms
    numbers = *map(len, (start, *tables, terms)), *map(zlib.crc32, covered), len(parts) == 7
    header = struct.pack("<8sII7Q8I20x", b"OPTIKEY\x1a", version, curve, *numbers)
    return sealed(header) + b"".join(parts)


def split(data):
    """The seven parts of a file."""
    parts, offset = [], 128
    for length in struct.unpack_from("<7Q", data, 16):
        parts.append(data[offset : offset + length])
        offset += length
    return parts
