"""The files of snarkjs and circom: .ptau, .zkey and .wtns."""

import struct
from dataclasses import dataclass
from typing import NamedTuple

from .. import scalars
from .._curves import CURVES
from .._native import Role
from ..curves import Curve
from ..errors import InputError
from ..scalars import Scalars
from .arrays import check_limit
from .point_file import RecordFile
from .source import Source

VERSIONS = {"ptau": 1, "zkey": 1, "wtns": 2}
"""The newest of each kind. The kind is also the file's first four bytes."""

MAX_SECTIONS = 1024
_MAX_POWER = 31
_GROTH16, _PLONK = 1, 2
_ROLES = {"lagrange": Role.lagrange, "h": Role.quotient}


class Section(NamedTuple):
    """G1 points that an MSM can use."""

    number: int
    size: int
    witness: range | None = None


@dataclass
class _Fields:
    """Reads the fields of a header section in turn."""

    data: bytes

    def take(self, length: int) -> int:
        if length > len(self.data):
            raise InputError("its header section is cut short")
        field, self.data = self.data[:length], self.data[length:]
        return int.from_bytes(field, "little")

    def u32(self) -> int:
        return self.take(4)

    def modulus(self, which: str) -> tuple[Curve, int]:
        """The curve whose p or r comes next, and the bytes of a value modulo that."""
        width = self.u32()
        value = self.take(width)
        for curve in CURVES.values():
            if getattr(curve, which) == value:
                return curve, width
        raise InputError("its header names the field of a curve that optimsm does not have")


class _Container:
    """Numbered sections, in any order."""

    def __init__(self, source: Source, kind: str) -> None:
        self.source = source
        if source.head(4) != kind.encode():
            raise InputError(f"is not a {kind} file: it does not begin with '{kind}'")
        version, count = self._unpack("<II", 4)
        if not 1 <= version <= VERSIONS[kind]:
            raise InputError(f"has {kind} version {version}; the newest known is {VERSIONS[kind]}")
        if count > MAX_SECTIONS:
            raise InputError(f"claims {count} sections, more than the limit of {MAX_SECTIONS}")
        self._sections: dict[int, tuple[int, int]] = {}
        offset = 12
        for _ in range(count):
            number, length = self._unpack("<IQ", offset)
            offset += 12
            if offset + length > source.size:
                raise InputError(
                    f"is cut short: section {number} claims {length} bytes, and "
                    f"{source.size - offset} are left"
                )
            if number in self._sections:
                raise InputError(f"has section {number} twice")
            self._sections[number] = (offset, length)
            offset += length

    def _unpack(self, layout: str, offset: int) -> tuple[int, ...]:
        data = self.source.read(offset, struct.calcsize(layout))
        if len(data) < struct.calcsize(layout):
            raise InputError(f"is cut short: it ends at byte {self.source.size}, in a header")
        return struct.unpack(layout, data)

    def length(self, number: int) -> int:
        return self._sections.get(number, (0, 0))[1]

    def _find(self, number: int) -> tuple[int, int]:
        if number not in self._sections:
            raise InputError(f"has no section {number}")
        return self._sections[number]

    def fields(self, number: int) -> _Fields:
        offset, length = self._find(number)
        return _Fields(bytes(self.source.read(offset, min(length, 1024))))

    def array(self, number: int, count: int, stride: int, what: str) -> int:
        """Where a section begins that must hold just that many records."""
        offset, length = self._find(number)
        if length != count * stride:
            raise InputError(
                f"its header calls for {count} {what} of {stride} bytes in section {number}, "
                f"which has {length} bytes"
            )
        return offset


class Setup:
    """The curve and the G1 sections of a ptau or a zkey."""

    def __init__(self, source: Source, kind: str) -> None:
        self._container = container = _Container(source, kind)
        self._kind = kind
        header = container.fields(1 if kind == "ptau" else 2)
        self.curve, width = header.modulus("p")
        if width != self.curve.coordinate_bytes:
            raise InputError(f"gives {self.curve.name} coordinates {width} bytes")
        self._stride = 2 * width
        self.description, self.sections = (self._ptau if kind == "ptau" else self._zkey)(header)
        for section in self.sections.values():
            container.array(section.number, section.size, self._stride, "points")

    def _ptau(self, header: _Fields) -> tuple[str, dict[str, Section]]:
        power = header.u32()
        if power > _MAX_POWER:
            raise InputError(f"its header claims 2^{power + 1} points; the limit is 2^32")
        sections = {"tau": Section(2, 2 ** (power + 1) - 1)}
        if self._container.length(12):
            # Bases of 1, 2, 4, ... points. Newer snarkjs adds one of 2^(power + 1).
            size = 2 ** (power + 2) - 1
            is_older = self._container.length(12) == size // 2 * self._stride
            sections["lagrange"] = Section(12, size // 2 if is_older else size)
        return "ptau", sections

    def _zkey(self, header: _Fields) -> tuple[str, dict[str, Section]]:
        protocol = self._container.fields(1).u32()
        if header.modulus("r")[0] != self.curve:
            raise InputError("its header takes p from one curve and r from another")
        variables, public, domain = header.u32(), header.u32(), header.u32()
        if protocol == _PLONK:
            return "PLONK zkey", {"tau": Section(14, domain + 6)}
        if protocol != _GROTH16:
            raise InputError(f"is a key of protocol {protocol}, not of Groth16 (1) or PLONK (2)")
        if public >= variables:
            raise InputError(f"its header has {public} public inputs among {variables} variables")
        private = range(public + 1, variables)
        return "Groth16 zkey", {
            "a": Section(5, variables, range(variables)),
            "b1": Section(6, variables, range(variables)),
            "c": Section(8, len(private), private),
            "h": Section(9, domain),
        }

    def largest(self, name: str) -> int:
        """The most points that one MSM can take from a section."""
        size = self.sections[name].size
        # The last block, of 2^(power + 1) points, lacks the highest power of tau: it is no basis.
        return (self.sections["tau"].size + 1) // 2 if name == "lagrange" else size

    def open(self, name: str | None, count: int | None) -> RecordFile:
        """Finds a section's points. `count` picks among the Lagrange bases."""
        choices = ", ".join(self.sections)
        if name is None and "tau" not in self.sections:
            raise InputError(f"a {self.description} needs --section (section=): one of {choices}")
        name = name or "tau"
        if name not in self.sections:
            unprepared = self._kind == "ptau" and name == "lagrange"
            raise InputError(
                f"this {self.description} has no section '{name}', only {choices}"
                + (": `snarkjs powersoftau prepare phase2` adds it" if unprepared else "")
            )
        number, size, witness = self.sections[name]
        offset = self._container.array(number, size, self._stride, "points")
        if name == "lagrange":
            size = self._basis_size(count)
            offset += max(size - 1, 0) * self._stride
        source = self._container.source
        return RecordFile(
            source=source,
            curve=self.curve,
            format=self._kind,
            size=size,
            encoding="montgomery",
            compressed=False,
            section=name,
            role=_ROLES.get(name, Role.plain if witness is None else Role.witness),
            witness_begin=0 if witness is None else witness.start,
            data=source,
            offset=offset,
            stride=self._stride,
        )

    def _basis_size(self, count: int | None) -> int:
        if count is None:
            raise InputError("a Lagrange basis depends on its size: give --count (count=)")
        if count.bit_count() > 1 or count > self.largest("lagrange"):
            raise InputError(
                f"has no Lagrange basis of size {count}: the sizes are the powers of two up to "
                f"{self.largest('lagrange')}, and a prefix of one is not a smaller basis"
            )
        return count


class Witness:
    """The curve and the size of a wtns."""

    def __init__(self, source: Source) -> None:
        container = _Container(source, "wtns")
        header = container.fields(1)
        self.curve, self._width = header.modulus("r")
        self.size = check_limit(header.u32(), "scalars")
        self._source = source
        self._offset = container.array(2, self.size, self._width, "values")

    def read(self, reduce: bool) -> Scalars:
        """Its values."""
        values = self._source.read(self._offset, self.size * self._width)
        return scalars.decode(self.curve, values, self._width, reduce=reduce)
