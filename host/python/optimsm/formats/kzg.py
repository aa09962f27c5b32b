"""Ethereum's KZG setup, as trusted_setup.txt or in one of its forms in JSON."""

import re
from itertools import islice
from typing import Any

from .._curves import CURVES
from .._native import Role
from ..curves import Curve
from ..errors import InputError
from ..points import Point
from . import rows
from .column import Column
from .entry import Description, PointFormat
from .point_file import Infinity, RecordFile
from .rows import Row
from .source import Source

_CURVE, _G2 = CURVES["bls12-381"], CURVES["bls12-381-g2"]
_START = re.compile(r"([0-9]{1,20})\n([0-9]{1,20})\n(?:0[xX])?[89a-cA-C][0-9a-fA-F]{95}")
_JSON_KEYS = {
    "g1_lagrange": "lagrange",
    "setup_G1_lagrange": "lagrange",
    "g1_monomial": "monomial",
    "setup_G1": "monomial",
    "g2_monomial": "g2",
    "setup_G2": "g2",
}
_CEREMONY_KEYS = ("transcripts", "contributions")


class Setup(PointFormat):
    """Compressed points in hex."""

    name = "kzg-setup"
    is_binary = False
    encoding = "zcash"
    forms = (True,)

    def claims(self, source: Source) -> bool:
        """No other text of points is an object, or begins with two counts."""
        if not rows.is_text(source):
            return False
        if opening := rows.json_opening(source):
            return opening == "{"
        return _counts(_lines(source, 3)) is not None

    def curve_of(self, source: Source) -> Curve:
        """Ethereum's."""
        return _CURVE

    def describe(self, source: Source, curve: Curve, threads: int) -> Description:
        """With the size of each section."""
        sizes = {name: len(listed) for name, listed in _sections(source).items()}
        return self.described(_CURVE, sections=sizes)

    def open(
        self, source: Source, curve: Curve, section: str | None, count: int | None
    ) -> RecordFile:
        """The Lagrange points come in bit-reversed order, in which a blob multiplies them."""
        found = _sections(source)
        section = section or ("lagrange" if curve.degree == 1 else "g2")
        if section not in found:
            raise InputError(f"this KZG setup has no section '{section}', only {', '.join(found)}")
        is_basis = section == "lagrange"
        listed = _bit_reversed(found[section]) if is_basis else found[section]
        group = _G2 if section.startswith("g2") else _CURVE
        data = Column("point", listed).from_hex(group.coordinate_bytes)
        generator = Point(group.name, *group.generator).to_bytes()
        are_powers = len(listed) > 1 and data.startswith(generator)
        if is_basis and are_powers:
            raise InputError("its Lagrange points begin with the generator, as monomial points do")
        return RecordFile(
            source=source,
            curve=group,
            format=self.name,
            size=len(listed),
            encoding=self.encoding,
            compressed=True,
            section=section,
            role=Role.blob if is_basis else Role.plain,
            infinity=Infinity.IMPOSSIBLE if are_powers else Infinity.USUAL,
            data=Source(source.name, data),
            stride=group.coordinate_bytes,
            lines=[row.line for row in listed],
        )


def _lines(source: Source, count: int | None = None) -> list[Row]:
    """Nothing that is skipped needs a warning, since the counts would show a missing point."""
    return list(islice((row for row in rows.line_rows(source, {}) if row.fields), count))


def _counts(start: list[Row]) -> tuple[int, int] | None:
    """Only if a point follows them: otherwise they may be scalars, which no message may show."""
    match = _START.fullmatch("\n".join(",".join(row.fields) for row in start))
    return match and (int(match[1]), int(match[2]))


def _sections(source: Source) -> dict[str, list[Row]]:
    """The points, in the file's order."""
    if rows.json_opening(source):
        arrays = _json_arrays(rows.load_json(source))
        return {name: list(rows.json_rows(array)) for name, array in arrays.items()}

    lines = _lines(source)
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
    found = {"lagrange": points[:g1], "monomial": points[g1 + g2 :], "g2": points[g1 : g1 + g2]}
    Column("G2 point", found["g2"]).from_hex(_G2.coordinate_bytes)
    Column("monomial point", found["monomial"]).from_hex(_CURVE.coordinate_bytes)
    return {name: listed for name, listed in found.items() if listed or name == "lagrange"}


def _member(value: Any, key: str) -> Any:
    return value.get(key) if isinstance(value, dict) else None


def _json_arrays(document: Any) -> dict[str, list[Any]]:
    found: dict[str, list[Any]] = {}
    for key, name in _JSON_KEYS.items():
        if isinstance(array := _member(document, key), list):
            found.setdefault(name, array)
    # The ceremony ran several setups side by side, each with its own tau. Ethereum uses the first.
    listed = (_member(document, key) for key in _CEREMONY_KEYS)
    setups = next((each for each in listed if isinstance(each, list)), [document])
    for index, setup in enumerate(setups):
        for group, name in (("G1", "monomial"), ("G2", "g2")):
            if isinstance(array := _member(_member(setup, "powersOfTau"), f"{group}Powers"), list):
                if _member(setup, f"num{group}Powers") not in (None, str(len(array))):
                    raise InputError(
                        f"its setup {index} has {len(array)} {group}Powers, not num{group}Powers"
                    )
                found.setdefault(f"{name}-{index}" if index else name, array)
    if not found:
        raise InputError(
            "is a JSON object whose layout is unknown: optimsm reads an array of points, or a KZG "
            f"setup with one of the keys {', '.join((*_JSON_KEYS, *_CEREMONY_KEYS))}"
        )
    return found


def _bit_reversed(listed: list[Row]) -> list[Row]:
    if len(listed).bit_count() != 1:
        raise InputError(f"has {len(listed)} Lagrange points, which is not a power of two")
    order = [0]
    while len(order) < len(listed):
        order = [2 * index for index in order] + [2 * index + 1 for index in order]
    return [listed[index] for index in order]
