"""The tables that `optimsm precompute`, `Engine.save` and `Groth16.save` write."""

import hashlib
from dataclasses import dataclass

from .. import _native
from ..arguments import path_bytes
from ..curves import Curve, find_curve
from ..errors import InputError
from ..progress import Report, stage
from ..scalars import LIMB_BYTES
from .entry import Description, PointFormat
from .point_file import PointFile
from .proving import is_saved_key, open_saved_key
from .source import Source

_HEADER_BYTES = 64


@dataclass(frozen=True, kw_only=True)
class TableFile(PointFile):
    """A table that is open."""

    table: _native.TableFile
    opens_whole = True  # only then is every checksum verified

    @property
    def origin(self) -> _native.Origin:
        """The origin of the points that the table was made of."""
        return self.table.origin

    def decode(self, part: range, with_planes: bool, threads: int, report: Report) -> _native.Bases:
        """Loads that range. An InputError names the file, and the block or the point at fault."""
        return self.table.load(part.start, part.stop, with_planes, self.validate, threads, report)

    def digest(self, part: range) -> bytes:
        """The SHA-256 of the header and of the checksums, to which loading holds every point."""
        points = self.table.shape.planes * len(self.table)
        start, end = self.table.extent
        point_bytes = 2 * self.curve.degree * self.curve.limbs * LIMB_BYTES
        checksums = start + _HEADER_BYTES + points * point_bytes
        digest = hashlib.sha256(self.source.read(start, _HEADER_BYTES))
        digest.update(self.source.read(checksums, end - checksums))
        return digest.digest()


class Table(PointFormat):
    """Points with their precomputed multiples, in a file that the library reads.

    A saved key is such a file, with a table for each of its sections.
    """

    name = "table"
    signature = _native.TABLE_MAGIC
    holds_keys = True

    def claims(self, source: Source) -> bool:
        """Whether the file begins as a table or as a saved key."""
        return super().claims(source) or is_saved_key(source)

    def curve_of(self, source: Source) -> Curve:
        """The curve that the file's header names."""
        header = open_saved_key(source).header if is_saved_key(source) else _open(source)
        return find_curve(header.curve)

    def open(
        self, source: Source, curve: Curve, section: str | None, count: int | None
    ) -> TableFile:
        """Opens the whole table, or that of a key's section, and reads none of its points yet."""
        is_key = is_saved_key(source)
        table = _section(source, section) if is_key else _open(source)
        curve = find_curve(table.curve)
        return TableFile(
            source=source,
            curve=curve,
            format=self.name,
            size=len(table),
            encoding=curve.encoding,
            compressed=True,
            section=section if is_key else None,
            table=table,
        )

    def describe(self, source: Source, curve: Curve, threads: int) -> Description:
        """Verifies every checksum, and then describes the header."""
        with stage("Verifying the table") as report:
            file = open_saved_key(source) if is_saved_key(source) else _open(source)
            file.verify(threads, report)
        return describe_header(source)


def describe_header(source: Source) -> Description:
    """What a table says of itself."""
    if is_saved_key(source):
        return _describe_key(source)
    table = _open(source)
    origin = table.origin
    witness = {"first": origin.witness_begin, "size": origin.witness_end}
    return Table().described(
        find_curve(table.curve),
        points=len(table),
        version=table.version,
        checked=table.is_checked,
        **_shape(table),
        bytes=source.size,
        origin={
            "format": origin.format or None,
            "section": origin.section or None,
            "role": origin.role.name,
            "size": origin.size,
            "first": origin.first,
            "witness": witness if origin.role == _native.Role.witness else None,
        },
    )


def _describe_key(source: Source) -> Description:
    key = open_saved_key(source)
    tables = key.tables
    return Table().described(
        find_curve(key.header.curve),
        sections={name: len(table) for name, table in tables.items()},
        version=key.version,
        checked=all(table.is_checked for table in tables.values()),
        public=key.header.public_values,
        matrices=key.header.is_provable,
        shapes={name: _shape(table) for name, table in tables.items()},
        bytes=source.size,
    )


def _shape(table: _native.TableFile) -> dict[str, int]:
    return {name: getattr(table.shape, name) for name in ("window", "planes", "rounds")}


def _section(source: Source, name: str | None) -> _native.TableFile:
    tables = open_saved_key(source).tables
    choices = ", ".join(tables)
    if name is None:
        raise InputError(
            f"is a saved key, and an MSM takes one of its sections {choices}: name that with "
            "--section, or with section= in read_points"
        )
    if name not in tables:
        raise InputError(f"this saved key has no section '{name}', only {choices}")
    return tables[name]


def _open(source: Source) -> _native.TableFile:
    if source.path is None:
        raise InputError("a table must be a regular file")
    return _native.TableFile(path_bytes(source.name))
