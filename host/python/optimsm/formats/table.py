"""What `optimsm precompute` wrote. Its checksums stand in for the checks on its points."""

from dataclasses import dataclass

from .. import _native
from ..curves import Curve, find_curve
from ..errors import InputError
from ..options import path_bytes
from ..progress import Report, stage
from .entry import Description, PointFormat
from .point_file import PointFile
from .source import Source


@dataclass(frozen=True, kw_only=True)
class TableFile(PointFile):
    """A table that is open."""

    table: _native.TableFile
    opens_whole = True  # only then is every checksum verified

    @property
    def origin(self) -> _native.Origin:
        """That of the points that the table was made of."""
        return self.table.origin

    def decode(self, part: range, with_planes: bool, threads: int, report: Report) -> _native.Bases:
        """Raises an InputError that names the file and the block that is corrupt."""
        return self.table.load(part.start, part.stop, with_planes, threads, report)


class Table(PointFormat):
    """The library reads it."""

    name = "table"
    signature = _native.TABLE_MAGIC
    holds_results = False
    holds_keys = True

    def curve_of(self, source: Source) -> Curve:
        """From its header."""
        return find_curve(_open(source).curve)

    def open(
        self, source: Source, curve: Curve, section: str | None, count: int | None
    ) -> TableFile:
        """All of it."""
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
        """After it has verified every checksum."""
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
