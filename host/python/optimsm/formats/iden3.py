"""The files of snarkjs and circom: .ptau, .zkey and .wtns. The library reads their headers."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from .. import _native, scalars
from .._native import Role
from ..curves import Curve, find_curve
from ..errors import InputError
from .entry import ScalarFormat
from .layouts import POWERS, POWERS_G2, BinaryFormat, Layout, Section
from .point_file import RecordFile
from .source import Source

_BASES, _BASES_G2 = "lagrange", "lagrange-g2"


def _section(array: _native.Array, role: Role = Role.plain, witness_begin: int = 0) -> Section:
    return Section(array.offset, array.count, role, witness_begin)


def _bases(array: _native.Array) -> Section:
    """It has the offset of the first basis, and the size of the last."""
    return Section(array.offset, (array.count + 1) // 2, Role.lagrange)


class Ptau(BinaryFormat):
    """Powers of tau and, once prepared for phase 2, a Lagrange basis for each power of two."""

    name = "ptau"
    signature = b"ptau"
    has_sections = True
    encoding = "montgomery"
    forms = (False,)

    def curve_of(self, source: Source) -> Curve:
        """From its header."""
        return find_curve(_native.PowersOfTau(source).curve)

    def layouts(self, source: Source, curve: Curve) -> Iterator[Layout]:
        """There is one."""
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
        """`count` picks among the Lagrange bases."""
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
        return replace(points, size=count, offset=points.offset + max(count - 1, 0) * points.stride)


class Zkey(BinaryFormat):
    """A proving key of Groth16, PLONK or fflonk."""

    name = "zkey"
    signature = b"zkey"
    holds_keys = True
    has_sections = True
    encoding = "montgomery"
    forms = (False,)

    def curve_of(self, source: Source) -> Curve:
        """From its header."""
        return find_curve(_native.ProvingKey(source).curve)

    def layouts(self, source: Source, curve: Curve) -> Iterator[Layout]:
        """There is one."""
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
        """The key's matrices show which of the points for a witness cannot be infinity."""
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
        """From its header."""
        return find_curve(_native.Witness(source).curve)

    def read(self, source: Source, curve: Curve, reduce: bool) -> scalars.Scalars:
        """Its values."""
        file = _native.Witness(source)
        records = source.read(file.values.offset, file.values.count * file.value_bytes)
        values = scalars.decode(curve, records, file.value_bytes, reduce=reduce)
        values._witness = True
        if not values or values[0] != 1:
            raise InputError("does not begin with the constant 1, as every witness does")
        return values
