"""Ethereum's KZG setup, as trusted_setup.txt or as the JSON of the consensus specifications."""

import re
from itertools import islice

from .._curves import CURVES
from .._native import Role
from ..errors import InputError
from ..points import Point
from . import rows
from .point_file import RecordFile
from .rows import Row
from .source import Source
from .text import from_hex

CURVE = CURVES["bls12-381"]

_START = re.compile(r"([0-9]{1,20})\n([0-9]{1,20})\n(?:0[xX])?[89a-cA-C][0-9a-fA-F]{95}")
_G1_BYTES = CURVE.coordinate_bytes
_JSON_KEYS = {"lagrange": "g1_lagrange", "monomial": "g1_monomial"}


def is_setup(source: Source) -> bool:
    """Whether text begins as one does. No other file of points is an object or has two counts."""
    if opening := rows.json_opening(source):
        return opening == "{"
    return _counts(list(islice(rows.line_rows(source), 3))) is not None


def _counts(start: list[Row]) -> tuple[int, int] | None:
    """Only if a point follows them: otherwise they may be scalars, which no message may show."""
    match = _START.fullmatch("\n".join(",".join(row.fields) for row in start))
    return match and (int(match[1]), int(match[2]))


def sections(source: Source) -> dict[str, list[Row]]:
    """The G1 points, in the file's order."""
    if rows.json_opening(source):
        document = rows.load_json(source)
        found = {
            name: list(rows.json_rows(document[key]))
            for name, key in _JSON_KEYS.items()
            if isinstance(document, dict) and isinstance(document.get(key), list)
        }
        if not found:
            raise InputError("is not a KZG setup: it has no array g1_lagrange or g1_monomial")
        return found

    lines = list(rows.line_rows(source))
    counts = _counts(lines[:3])
    if counts is None:
        raise InputError("is not a KZG setup: it does not begin with two counts and a point")
    g1, g2 = counts
    points = lines[2:]
    # Older releases of c-kzg-4844 have no monomial points.
    if len(points) not in (g1 + g2, 2 * g1 + g2):
        raise InputError(
            f"its header counts {g1} G1 and {g2} G2 points, which take {2 * g1 + g2} lines, but "
            f"{len(points)} follow" + (": it is cut short" if len(points) < 2 * g1 + g2 else "")
        )
    lagrange, monomial = points[:g1], points[g1 + g2 :]
    from_hex(points[g1 : g1 + g2], 2 * _G1_BYTES, "G2 point")
    from_hex(monomial, _G1_BYTES, "monomial point")
    return {"lagrange": lagrange, "monomial": monomial} if monomial else {"lagrange": lagrange}


def open_points(source: Source, section: str | None) -> RecordFile:
    """The Lagrange points come in bit-reversed order, in which a blob multiplies them."""
    found = sections(source)
    section = section or "lagrange"
    if section not in found:
        raise InputError(f"this KZG setup has no section '{section}', only {', '.join(found)}")
    listed = _bit_reversed(found[section]) if section == "lagrange" else found[section]
    data = from_hex(listed, _G1_BYTES)
    generator = Point(CURVE.name, *CURVE.generator).to_bytes()
    if section == "lagrange" and len(listed) > 1 and data.startswith(generator):
        raise InputError("its Lagrange points begin with the generator, as monomial points do")
    return RecordFile(
        source=source,
        curve=CURVE,
        format="kzg-setup",
        size=len(listed),
        encoding="zcash",
        compressed=True,
        section=section,
        role=Role.blob if section == "lagrange" else Role.plain,
        data=Source(source.name, data),
        stride=_G1_BYTES,
        lines=[row.line for row in listed],
    )


def _bit_reversed(listed: list[Row]) -> list[Row]:
    if len(listed).bit_count() != 1:
        raise InputError(f"has {len(listed)} Lagrange points, which is not a power of two")
    order = [0]
    while len(order) < len(listed):
        order = [2 * index for index in order] + [2 * index + 1 for index in order]
    return [listed[index] for index in order]
