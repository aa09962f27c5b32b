"""Binary files of points. A format only says where its sections would lie; the rest is here."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import Literal

from .. import _native
from .._native import Role
from ..curves import Curve, g1_of, g2_of
from ..errors import InputError
from ..points import Point
from .entry import Description, PointFormat, Reading, check_curve, check_limit
from .point_file import POWERS, Infinity, RecordFile
from .source import Source

POWERS_G2 = "tau-g2"

G2_DEGREES = (2, 4)
"""How many times as long as a point of G1 one of G2 may be."""

PROBED = 8
"""The points by which a file's format is recognised."""

_ZEROS_FOR_INFINITY = ("xy", "montgomery", "halo2curves")


def powers_in_g2(offset: int, size: int, form: tuple[str, bool] | None = None) -> "Section":
    """A setup's section of powers of tau in G2."""
    return Section(offset, size, in_g2=True, form=form)


def integer_at(source: Source, offset: int, width: int, order: Literal["little", "big"]) -> int:
    """A count in a header. Beyond the end of the file it is 0."""
    data = source.read(offset, width) if offset + width <= source.size else b""
    return int.from_bytes(data, order)


@dataclass(frozen=True)
class Section:
    """`size` points from byte `offset` on."""

    offset: int
    size: int
    role: Role = Role.plain
    witness_begin: int = 0
    infinity: Infinity | None = None
    """What infinity means there. None leaves that to the section's role."""
    in_g2: bool = False
    """Whether its points are in G2. It is then left out on a curve whose G2 optimsm lacks."""
    form: tuple[str, bool] | None = None
    """Its encoding and whether it is compressed, if those are not the rest of the file's."""


@dataclass(frozen=True)
class Layout:
    """Where the points are, if the file is `length` bytes long as its headers imply."""

    curve: Curve
    encoding: str
    compressed: bool
    sections: dict[str | None, Section]
    """The sections by name. A file that is one array has the section None."""
    length: int
    complaint: str | None = None
    """What to say of a file of another length, if more than that it is short or long."""
    padding: int = 0
    """The bytes between two points."""
    probed: Section | None = None
    """Points that show whether the file has this layout, if not those of the first section."""
    kind: str | None = None
    """What messages call the file, if not by its format."""

    def __post_init__(self) -> None:
        has_g2 = g2_of(self.curve) is not None
        for name, section in list(self.sections.items()):
            if section.in_g2 and not (has_g2 and section.size):
                del self.sections[name]

    def of(self, section: Section) -> "Layout":
        """This layout, with the group and the encoding that the section has."""
        encoding, compressed = section.form or (self.encoding, self.compressed)
        curve = (section.in_g2 and g2_of(self.curve)) or self.curve
        return replace(self, curve=curve, encoding=encoding, compressed=compressed)

    @property
    def stride(self) -> int:
        """The bytes from the start of one point to the start of the next."""
        return _native.point_bytes(self.curve.name, self.encoding, self.compressed) + self.padding

    @property
    def first(self) -> Section:
        """The section by whose first points the layout is recognised."""
        return self.probed or next(iter(self.sections.values()))

    def generator(self) -> bytes:
        """The bytes of the group's generator in this layout."""
        point = Point(self.curve.name, *self.curve.generator)
        return point.to_bytes(self.encoding, self.compressed)


class BinaryFormat(PointFormat):
    """Points in arrays, at places that the file's headers and length settle."""

    has_sections = False
    """Whether its files have named sections. `layouts` then takes G1, whichever group is read."""

    @abstractmethod
    def layouts(self, source: Source, curve: Curve) -> Iterator[Layout]:
        """Each way in which the file may be laid out, also if it is too short or long for that."""

    def strides(self, curve: Curve) -> Iterator[tuple[bool, int]]:
        """Each of `forms`, with the bytes that a point takes in it."""
        for compressed in self.forms:
            yield compressed, _native.point_bytes(curve.name, self.encoding, compressed)

    def reading(self, source: Source, curve: Curve) -> Reading | None:
        """Reads the file by its likeliest layout, unless the format has a signature."""
        if self.signature:
            return None
        try:
            layout = self._likeliest(source, curve)
        except InputError:
            return None
        missing = layout.length - source.size
        complaint = self._complaint(source, layout)
        return Reading(self._first(source, layout, PROBED), layout.first.size, missing, complaint)

    def fitting(self, source: Source, curve: Curve) -> Reading | None:
        """Its `reading`, if that fits. Lengths come first, so most formats decode no point."""
        try:
            if self.signature or all(
                each.length != source.size for each in self._layouts(source, curve)
            ):
                return None
        except InputError:
            return None
        reading = self.reading(source, curve)
        return reading if reading and not (reading.missing or reading.first.objection()) else None

    def check(self, source: Source, curve: Curve) -> None:
        """Holds the file's headers against its length and the curve."""
        check_curve(self.layout(source, curve).curve, curve)

    def layout(self, source: Source, curve: Curve) -> Layout:
        """The file's layout. Refuses a file that has the length of none."""
        layout = self._likeliest(source, curve)
        if layout.length != source.size:
            raise InputError(self._complaint(source, layout))
        for section in layout.sections.values():
            check_limit(section.size, "points")
        return layout

    def open(
        self, source: Source, curve: Curve, section: str | None, count: int | None
    ) -> RecordFile:
        """Finds the named section, or else the powers of tau in the curve's group."""
        layout = self.layout(source, curve)
        if None in layout.sections:
            points = self._records(source, layout, layout.sections[None])
            is_bare = points.offset == 0 and layout.encoding in _ZEROS_FOR_INFINITY
            are_powers = is_bare and source.head(layout.stride) == layout.generator()
            return replace(points, infinity=Infinity.DOUBTFUL) if are_powers else points
        kind, choices = layout.kind or f"{self.name} file", ", ".join(map(str, layout.sections))
        if section is None and POWERS not in layout.sections:
            raise InputError(f"a {kind} needs --section (section=): one of {choices}")
        section = section or (POWERS if curve.degree == 1 else POWERS_G2)
        if section not in layout.sections:
            raise InputError(f"this {kind} has no section '{section}', only {choices}")
        found = layout.sections[section]
        infinity = found.infinity or _infinity(source, layout, section)
        return replace(self._records(source, layout, found), section=section, infinity=infinity)

    def describe(self, source: Source, curve: Curve, threads: int) -> Description:
        """Gives the size of each section, or counts the points of a plain array."""
        layout = self.layout(source, curve)
        if None in layout.sections:
            return super().describe(source, curve, threads)
        sizes = {name: section.size for name, section in layout.sections.items()}
        return self.described(layout.curve, sections=sizes)

    def _layouts(self, source: Source, curve: Curve) -> Iterator[Layout]:
        return self.layouts(source, g1_of(curve) if self.has_sections else curve)

    def _likeliest(self, source: Source, curve: Curve) -> Layout:
        objection = cache(RecordFile.objection)  # many layouts begin alike

        def likelihood(layout: Layout) -> tuple[bool, bool, bool, int]:
            first = self._first(source, layout, 1)
            begins_well = first.size == 1 and not objection(first)
            # Half of an uncompressed file has the length of a compressed one, and may even decode
            # as one. An uncompressed point is never on the curve by chance.
            is_certain = begins_well and not layout.compressed
            return (
                is_certain,
                layout.length == source.size,
                begins_well,
                -abs(layout.length - source.size),
            )

        layouts = list(self._layouts(source, curve))
        if not layouts:
            raise InputError(f"does not begin as a {self.name} file of {curve.name} points does")
        return max(layouts, key=likelihood) if len(layouts) > 1 else layouts[0]

    def _complaint(self, source: Source, layout: Layout) -> str:
        if layout.complaint:
            return layout.complaint
        # No count is shown: in a file of bare scalars it is a part of the first.
        calls_for = f"its {self.name} header calls for"
        if layout.length > source.size:
            return f"is cut short: {calls_for} more than its {source.size} bytes"
        return f"has bytes to spare: {calls_for} fewer than its {source.size}"

    def _first(self, source: Source, layout: Layout, count: int) -> RecordFile:
        """The first `count` points of the layout, or as many as the file holds."""
        points = self._records(source, layout, layout.first)
        held = max(source.size - points.offset, 0) // points.stride
        return replace(points, size=min(count, points.size, held))

    def _records(self, source: Source, layout: Layout, section: Section) -> RecordFile:
        layout = layout.of(section)
        return RecordFile(
            source=source,
            curve=layout.curve,
            format=self.name,
            size=section.size,
            encoding=layout.encoding,
            compressed=layout.compressed,
            role=section.role,
            witness_begin=section.witness_begin,
            data=source,
            offset=section.offset,
            stride=layout.stride,
        )


def _infinity(source: Source, layout: Layout, section: str) -> Infinity:
    """What infinity means in a section. A hole of zeros in the file decodes as infinity too."""
    if POWERS not in layout.sections:
        # A key has it for a variable that is unused, but in h only if its setup's tau was 1.
        # Only b1 and b2 have long runs of it.
        found = layout.sections[section]
        is_blank = not any(source.read(found.offset, min(found.size, 4096) * layout.stride))
        is_doubtful = found.role == Role.quotient or (is_blank and section not in ("b1", "b2"))
        return Infinity.DOUBTFUL if is_doubtful else Infinity.USUAL
    stride = layout.stride
    start = bytes(source.read(layout.sections[POWERS].offset, 2 * stride))
    first, second = start[:stride], start[stride:]
    if any(first) and first != layout.generator():  # no ceremony writes such a file
        return Infinity.DOUBTFUL
    is_tau_one = any(first) and first == second
    return (
        Infinity.USUAL if is_tau_one and section not in (POWERS, POWERS_G2) else Infinity.IMPOSSIBLE
    )
