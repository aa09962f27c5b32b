"""The files of snarkjs and circom: .ptau, .zkey and .wtns. The library reads their headers."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from .. import _native, scalars
from .._native import Role
from ..curves import Curve, find_curve
from ..errors import InputError
from .entry import ScalarFormat
from .layouts import POWERS_G2, BinaryFormat, Layout, Section
from .point_file import POWERS, RecordFile
from .source import Source

_BASES, _BASES_G2 = "lagrange", "lagrange-g2"


def _section(array: _native.Array, role: Role = Role.plain, witness_begin: int = 0) -> Section:
    return Section(array.offset, array.count, role, witness_begin)


def _bases(array: _native.Array) -> Section:
    """A ptau's Lagrange bases, with the offset of the smallest and the size of the largest."""
    return Section(array.offset, (array.count + 1) // 2, Role.lagrange)


class Ptau(BinaryFormat):
    """Powers of tau and, once prepared for phase 2, a Lagrange basis for each power of two."""

    name = "ptau"
    signature = b"ptau"
    has_sections = True

    def curve_of(self, source: Source) -> Curve:
        """The curve that the file's header names."""
        return find_curve(_native.PowersOfTau(source).curve)

    def layouts(self, source: Source, curve: Curve) -> Iterator[Layout]:
        """The one layout, from the file's table of sections."""
        file = _native.PowersOfTau(source)
        sections: dict[str | None, Section] = {POWERS: _section(file.powers)}
        if file.bases.count:
            sections[_BASES] = _bases(file.bases)
        sections[POWERS_G2] = replace(_section(file.powers_g2), in_g2=True)
        sections[_BASES_G2] = replace(_bases(file.bases_g2), in_g2=True)
        yield Layout(
            find_curve(file.curve), "montgomery", False, sections, source.size, kind="ptau"
        )

    def open(
        self, source: Source, curve: Curve, section: str | None, count: int | None
    ) -> RecordFile:
        """Finds the section. Of the Lagrange bases, it finds the one of size `count`."""
        is_basis = section in (_BASES, _BASES_G2)
        if is_basis and not _native.PowersOfTau(source).bases.count:
            raise InputError(
                f"this ptau has no section '{section}', only the powers of tau: "
                "`snarkjs powersoftau prepare phase2` adds it"
            )
        points = super().open(source, curve, section, count)
        if not is_basis:
            return points
        if count is None:
            raise InputError("a Lagrange basis depends on its size: give --count (count=)")
        if count.bit_count() > 1 or count > points.size:
            raise InputError(
                f"has no Lagrange basis of size {count}: the sizes are the powers of two up to "
                f"{points.size}, and a prefix of one is not a smaller basis"
            )
        offset = points.offset + max(count - 1, 0) * points.stride
        return replace(points, size=count, offset=offset, is_sized_to_fit=True)


class Zkey(BinaryFormat):
    """A proving key of Groth16, PLONK or fflonk."""

    name = "zkey"
    signature = b"zkey"
    holds_keys = True
    has_sections = True

    def curve_of(self, source: Source) -> Curve:
        """The curve that the file's header names."""
        return find_curve(_native.ProvingKey(source).curve)

    def layouts(self, source: Source, curve: Curve) -> Iterator[Layout]:
        """The one layout, from the file's table of sections."""
        key = _native.ProvingKey(source)
        kind = "zkey"
        sections: dict[str | None, Section] = {POWERS: _section(key.powers)}
        if not key.powers.count:
            kind = "Groth16 zkey"
            sections = {
                "a": _section(key.a, Role.witness),
                "b1": _section(key.b1, Role.witness),
                "b2": replace(_section(key.b2, Role.witness), in_g2=True),
                "c": _section(key.c, Role.witness, key.public_values + 1),
                "h": _section(key.h, Role.quotient),
            }
        yield Layout(find_curve(key.curve), "montgomery", False, sections, source.size, kind=kind)

    def open(
        self, source: Source, curve: Curve, section: str | None, count: int | None
    ) -> RecordFile:
        """Finds the section, with a check for holes wherever the key's matrices use a point."""
        points = super().open(source, curve, section, count)
        if points.role != Role.witness or not _native.ProvingKey(source).is_provable:
            return points
        return replace(points, refuse_holes=partial(_native.refuse_holes, source, str(section)))


class Wtns(ScalarFormat):
    """A circuit's whole witness."""

    name = "wtns"
    signature = b"wtns"
    needs_curve = True

    def curve_of(self, source: Source) -> Curve:
        """The curve that the file's header names."""
        return find_curve(_native.Witness(source).curve)

    def read(self, source: Source, curve: Curve, reduce: bool) -> scalars.Scalars:
        """Decodes the values, and refuses any first one but 1."""
        file = _native.Witness(source)
        records = source.read(file.values.offset, file.values.count * file.value_bytes)
        values = scalars.decode(curve, records, file.value_bytes, reduce=reduce)
        values._witness = True
        if not values or values[0] != 1:
            raise InputError("does not begin with the constant 1, as every witness does")
        return values
