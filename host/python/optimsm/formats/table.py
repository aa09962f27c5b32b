"""The tables that `optimsm precompute` and `Engine.save` write."""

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
        end = _HEADER_BYTES + points * 2 * self.curve.degree * self.curve.limbs * LIMB_BYTES
        digest = hashlib.sha256(self.source.read(0, _HEADER_BYTES))
        digest.update(self.source.read(end, self.source.size))
        return digest.digest()


class Table(PointFormat):
    """Points with their precomputed multiples, in a file that the library reads."""

    name = "table"
    signature = _native.TABLE_MAGIC
    holds_keys = True

    def curve_of(self, source: Source) -> Curve:
        """The curve that the table's header names."""
        return find_curve(_open(source).curve)

    def open(
        self, source: Source, curve: Curve, section: str | None, count: int | None
    ) -> TableFile:
        """Opens the whole table, and reads none of its points yet."""
        table = _open(source)
        curve = find_curve(table.curve)
        return TableFile(
            source=source,
            curve=curve,
            format=self.name,
            size=len(table),
            encoding=curve.encoding,
            compressed=True,
            table=table,
        )

    def describe(self, source: Source, curve: Curve, threads: int) -> Description:
        """Verifies every checksum, and then describes the header."""
        with stage("Verifying the table") as report:
            _open(source).verify(threads, report)
        return describe_header(source)


def describe_header(source: Source) -> Description:
    """What a table says of itself."""
    table = _open(source)
    origin = table.origin
    witness = {"first": origin.witness_begin, "size": origin.witness_end}
    return Table().described(
        find_curve(table.curve),
        points=len(table),
        version=table.version,
        checked=table.is_checked,
        **{name: getattr(table.shape, name) for name in ("window", "planes", "rounds")},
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


def _open(source: Source) -> _native.TableFile:
    if source.path is None:
        raise InputError("a table must be a regular file")
    return _native.TableFile(path_bytes(source.name))
