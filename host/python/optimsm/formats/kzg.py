"""Ethereum's KZG setup, as trusted_setup.txt or in one of its forms in JSON."""

import re
from dataclasses import replace
from typing import Any

from .._curves import CURVES
from .._native import Role
from ..curves import Curve
from ..errors import InputError
from ..points import Point
from .column import Column, as_row, load_json, read_column
from .entry import Description, PointFormat
from .point_file import Infinity, RecordFile
from .source import Source
from .text import from_hex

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
    """Compressed points in hex, in sections."""

    name = "kzg-setup"
    is_binary = False

    def claims(self, source: Source) -> bool:
        """Whether it is a JSON object or begins with two counts, unlike other text of points."""
        if not source.is_text or source.json_opening:
            return source.is_text and source.json_opening == "{"
        return _counts(read_column(source, "point", count=3)) is not None

    def curve_of(self, source: Source) -> Curve:
        """BLS12-381, which is Ethereum's curve."""
        return _CURVE

    def check(self, source: Source, curve: Curve) -> None:
        """Refuses another curve, but first any JSON object that is no setup at all."""
        if curve.g1 != _CURVE.name:
            _sections(source)
        super().check(source, curve)

    def describe(self, source: Source, curve: Curve, threads: int) -> Description:
        """Gives the size of each section."""
        sizes = {name: len(column.texts) for name, column in _sections(source).items()}
        return self.described(_CURVE, sections=sizes)

    def open(
        self, source: Source, curve: Curve, section: str | None, count: int | None
    ) -> RecordFile:
        """Finds the section. Lagrange points are put in bit-reversed order, to match a blob."""
        found = _sections(source)
        section = section or ("lagrange" if curve.degree == 1 else "g2")
        if section not in found:
            raise InputError(f"this KZG setup has no section '{section}', only {', '.join(found)}")
        is_basis = section == "lagrange"
        column = _bit_reversed(found[section]) if is_basis else found[section]
        group = _G2 if section.startswith("g2") else _CURVE
        data = from_hex(column, group.coordinate_bytes)
        generator = Point(group.name, *group.generator).to_bytes()
        are_powers = len(column.texts) > 1 and data.startswith(generator)
        if is_basis and are_powers:
            raise InputError("its Lagrange points begin with the generator, as monomial points do")
        file = RecordFile.of_text(source, self.name, group, column, data, self.encoding, True)
        return replace(
            file,
            section=section,
            role=Role.blob if is_basis else Role.plain,
            infinity=Infinity.IMPOSSIBLE if are_powers else Infinity.USUAL,
        )


def _counts(column: Column) -> tuple[int, int] | None:
    """The two counts at the top. Unless a point follows, they may be scalars, and give None."""
    match = _START.fullmatch("\n".join(column.texts[:3]))
    return match and (int(match[1]), int(match[2]))


def _sections(source: Source) -> dict[str, Column]:
    """The points of each section, in the file's order."""
    if source.json_opening:
        arrays = _json_arrays(load_json(source)).items()
        return {name: Column("point", list(map(as_row, items)), [], {}) for name, items in arrays}

    column = read_column(source, "point")  # its gaps do no harm: the counts show a missing point
    if (counts := _counts(column)) is None:
        raise InputError("is not a KZG setup: it does not begin with two counts and a point")
    g1, g2 = counts
    held = len(column.texts) - 2
    # Older releases of c-kzg-4844 have no monomial points.
    if held not in (g1 + g2, 2 * g1 + g2):
        raise InputError(
            f"its header counts {g1} G1 and {g2} G2 points, which take {2 * g1 + g2} lines, but "
            f"{held} follow" + (": it is cut short" if held < 2 * g1 + g2 else "")
        )

    def part(noun: str, first: int, size: int) -> Column:
        rows = slice(2 + first, 2 + first + size)
        return Column(noun, column.texts[rows], column.lines[rows], {})

    found = {
        "lagrange": part("point", 0, g1),
        "monomial": part("monomial point", g1 + g2, g1),
        "g2": part("G2 point", g1, g2),
    }
    # A file that is cut inside its last line is refused, whichever section is read.
    from_hex(found["g2"], _G2.coordinate_bytes)
    from_hex(found["monomial"], _CURVE.coordinate_bytes)
    return {name: each for name, each in found.items() if each.texts or name == "lagrange"}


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


def _bit_reversed(column: Column) -> Column:
    if (size := len(column.texts)).bit_count() != 1:
        raise InputError(f"has {size} Lagrange points, which is not a power of two")
    order = [0]
    while len(order) < size:
        order = [2 * index for index in order] + [2 * index + 1 for index in order]
    lines = column.lines and [column.lines[index] for index in order]
    return column._replace(texts=[column.texts[index] for index in order], lines=lines)
