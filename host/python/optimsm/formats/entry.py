"""What a format must do to be an entry of the registry: recognise, open and describe a file."""

from abc import ABC, abstractmethod
from typing import Any, NamedTuple, TypeAlias

from .. import _native
from ..curves import Curve
from ..errors import InputError
from ..point_forms import POINT_FORMS
from ..scalars import Scalars
from .point_file import PointFile, RecordFile
from .source import Source

Description: TypeAlias = dict[str, Any]
"""What `optimsm inspect --json` prints."""


class Reading(NamedTuple):
    """A file as one format would read it."""

    first: RecordFile
    """The file's first few points, as that format reads them."""
    size: int
    missing: int
    """The bytes that the file lacks for this reading. Negative if it has bytes to spare."""
    complaint: str
    """What to say if `missing` is not 0."""


class Format:
    """A kind of file. The message of an InputError from any method goes after the file's name."""

    name: str
    signature = b""
    """What every file of the format begins with, if anything. Such a file names its curve."""
    is_binary = True
    """Whether its files are binary. A file of hex then stands for the bytes that it spells."""
    is_detected = True
    """False if its files look like another format's, so that it must be named."""
    is_written = False
    """Whether `optimsm gen` writes it."""

    def claims(self, source: Source) -> bool:
        """Whether the start of the file shows the format, on any curve."""
        is_signed = self.signature and source.read(0, len(self.signature)) == self.signature
        return bool(is_signed) and not source.is_text  # a header line may begin so too

    def curve_of(self, source: Source) -> Curve | None:
        """The curve that the file or the format fixes."""
        return None

    def header(self, count: int) -> bytes:
        """What comes before so many values in a file that is written."""
        return b""


class TextFormat(Format):
    """The format of any text that no other format claims."""

    name = "text"
    is_binary = False
    is_written = True

    def claims(self, source: Source) -> bool:
        """Whether the file begins as text."""
        return source.is_text


class PointFormat(Format, ABC):
    """A kind of file that holds points."""

    holds_keys = False
    """Whether a witness may multiply its points."""

    @property
    def encoding(self) -> str:
        """The library's name for the way in which it writes a point."""
        return POINT_FORMS[self.name].encoding

    @property
    def forms(self) -> tuple[bool, ...]:
        """Whether its points are compressed: one answer, or both."""
        return POINT_FORMS[self.name].compressed

    def reading(self, source: Source, curve: Curve) -> Reading | None:
        """How it would read a file that no format claims. None if that is nothing like its own."""
        return None

    def fitting(self, source: Source, curve: Curve) -> Reading | None:
        """Its `reading`, if the file's length is right and its first points are on the curve."""
        return None

    def doubt(self, source: Source, curve: Curve) -> str | None:
        """Why a file that fits this format may be of another, so that it must be named."""
        return None

    def check(self, source: Source, curve: Curve) -> None:
        """Refuses, cheaply, a file that is cut short or of another curve."""
        check_curve(self.curve_of(source) or curve, curve)

    @abstractmethod
    def open(
        self, source: Source, curve: Curve, section: str | None, count: int | None
    ) -> PointFile:
        """Finds a section's points. `count` says how many are wanted, but there may be more."""

    def describe(self, source: Source, curve: Curve, threads: int) -> Description:
        """What `optimsm inspect` says of the file: how many points it has, and in what form."""
        file = self.open(source, curve, None, None)
        return self.described(file.curve, points=file.size, compressed=file.compressed)

    def described(self, curve: Curve, **facts: Any) -> Description:
        """The facts, after those that every description begins with."""
        return {"format": self.name, "curve": curve.name, **facts}


class ScalarFormat(Format, ABC):
    """A kind of file that holds scalars."""

    needs_curve = False
    """Whether the values that it gives depend on r, so that they suit no other curve."""
    shows_width = False
    """Whether a file's header and length tell how wide a scalar is."""
    beside_points = False
    """Whether its files hold the points too, for the point format of the same name."""

    def fits(self, source: Source, curve: Curve) -> bool:
        """Whether a file that no format claims has the headers and the length of this one's."""
        return False

    @abstractmethod
    def read(self, source: Source, curve: Curve, reduce: bool) -> Scalars:
        """Decodes and checks the scalars."""

    def encode(self, scalars: Scalars, curve: Curve) -> bytes:
        """The scalars as a binary file holds them, with no header."""
        raise InputError(f"optimsm does not write the {self.name} format")


def check_curve(found: Curve, wanted: Curve | None) -> None:
    """Refuses a file of another curve than the one that was named, in whichever group."""
    if wanted and wanted.g1 != found.g1:
        raise InputError(f"is for the curve {found.name}, not {wanted.name}")


def check_limit(count: int, what: str) -> int:
    """Returns the count, and refuses one beyond what an input may hold."""
    if count > _native.MAX_POINTS:
        raise InputError(f"{count} {what} are more than the limit of 2^32")
    return count
