"""The bytes of a file, a pipe or a buffer, of which only the parts asked for are touched."""

import codecs
import io
import json
import os
import re
import select
import stat
import weakref
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from ..arguments import path_bytes
from ..errors import InputError
from ..pages import Pages, room_for
from ..sequences import flat, view_of

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer, WriteableBuffer

SourceLike: TypeAlias = "str | os.PathLike[str] | ReadableBuffer"

_MAX_PIPE_GIB = 4
_MAX_TEXT_GIB = 2
_SAMPLED = 4096
_PIPE_ROOM = 1 << 20
_PIECE = 1 << 26
"""Bytes of one read, between which Ctrl-C is heard."""
_CONTROL = r"(?:[\0-\x08\x0e-\x19\x1c-\x1f\x7f]|(?<![\n0-9])\x1a)"
"""A control character, other than a colour's escape or the mark with which DOS ends a text."""
_BINARY = re.compile(rb"(?s)(?!\xff\xfe|\xfe\xff|\0?(?:[\t-~]\0){8}).*?" + _CONTROL.encode())
"""Bytes with a control character among them, unless they begin as UTF-16 does."""
# No repetition gives back what it has matched, so the time is linear in the length.
_CONTENTS = re.compile(
    r"""
      \n [^\w\n]*+ \d                                            # a line that begins with a number
    | \A \W*+ [^\W\d]*+ \d \w*+ [^\w,;\]]*+ [,;\]] \W*+ \d       # a list of numbers
    | \A \W*+ (?:0x)? [0-9a-f]{20,}+ \W*+ \Z                     # one long number
    | \A \s*+ \{ \s*+ ["'] [^"':]*+ ["'] \s*+ :                  # a circuit's inputs, in JSON
    """,
    re.VERBOSE | re.IGNORECASE,
)


class StandardInput(str):
    """A name that means descriptor 0 as it stands. To open it anew would rewind a file."""


def looks_like_contents(name: str) -> bool:
    """Whether a name that leads to no file may be scalars, so that no message may quote it."""
    has_folder = "/" in name and "\n" not in name
    return bool(_CONTENTS.search(name)) and not has_folder and not os.path.lexists(name)


class Source:
    """Bytes in memory. `name` is what messages call them."""

    path: Path | None = None

    def __init__(self, name: str, data: "ReadableBuffer") -> None:
        self.name = name
        self._data = memoryview(data)
        self.size = self._data.nbytes

    @staticmethod
    def of(source: Any) -> "Source":
        """Opens a path, or wraps a buffer."""
        if isinstance(source, StandardInput):
            return _open(str(source), descriptor=0)
        if isinstance(source, str | os.PathLike):
            if looks_like_contents(os.fsdecode(source)):
                raise InputError(
                    "a str is a path, and this one looks like text: pass text as bytes"
                )
            return _open(os.fsdecode(path_bytes(source)))
        if (view := view_of(source)) is None:
            raise InputError(
                f"expected a path or a buffer of bytes, not {type(source).__name__}"
                + (f" of {source.dtype}" if hasattr(source, "dtype") else "")
            )
        return Source("the buffer", flat(view))

    def read(self, offset: int, length: int) -> memoryview:
        """The `length` bytes from `offset` on, or fewer at the end."""
        return self._data[offset : offset + length]

    def head(self, length: int) -> bytes:
        """A copy of the first bytes, which nothing wipes. So it is not for scalars."""
        return bytes(self.read(0, length))

    def text(self) -> io.TextIOWrapper:
        """The bytes as a stream of text. Refuses binary data."""
        if self.size > len(codecs.BOM_UTF8) and not self.sample:
            raise InputError("is not text, in UTF-8 or UTF-16")
        return self._decoded()

    def _decoded(self) -> io.TextIOWrapper:
        stream = io.BufferedReader(_Stream(self))
        return io.TextIOWrapper(stream, json.detect_encoding(self.head(4)), "replace")

    def check_text_size(self) -> None:
        """Refuses JSON or hex that is too long to be parsed in memory."""
        if self.size > _MAX_TEXT_GIB << 30:
            limit = f"the limit of {_MAX_TEXT_GIB} GiB on JSON and hex"
            raise InputError(f"is longer than {limit}: save it in a binary format")

    @cached_property
    def sample(self) -> str:
        """The start of the text. Binary data gives "", since nothing could wipe it from a str."""
        start = "" if _BINARY.match(self.read(0, _SAMPLED)) else self._decoded().read(_SAMPLED)
        return "" if re.search(_CONTROL, start) else start

    @cached_property
    def is_text(self) -> bool:
        """Whether it begins as text. Random scalars pass with a chance of about 10^-9."""
        start, unknown = self.sample, self.sample.count("\ufffd")
        is_ascii = 2 * sum(map(str.isascii, start)) >= len(start) > 10 * unknown
        is_numeric = 2 * sum(map(start.count, "0123456789\n")) > len(start)  # in any code page
        return is_ascii or is_numeric or ("\n" in start and not unknown)

    @property
    def json_opening(self) -> str:
        """The bracket or brace with which JSON begins, or "" for any other file."""
        return start if (start := self.sample.lstrip()[:1]) in "[{" else ""


class _File(Source):
    """A regular file, from its descriptor's position on.

    Each read copies only its own range. A mapping would end the process if the file were cut.
    """

    def __init__(self, name: str, descriptor: int, status: os.stat_result) -> None:
        self.name = name
        self._start = os.lseek(descriptor, 0, os.SEEK_CUR)
        self.size = max(status.st_size - self._start, 0)
        self.path = None if self._start else Path(name).resolve()
        self._descriptor = os.dup(descriptor)
        weakref.finalize(self, os.close, self._descriptor)

    def read(self, offset: int, length: int) -> memoryview:
        data = room_for(max(min(length, self.size - offset), 0))
        rest = data
        try:
            while rest and (
                count := os.preadv(
                    self._descriptor, [rest[:_PIECE]], self._start + offset + len(data) - len(rest)
                )
            ):
                rest = rest[count:]
        except OSError as error:
            raise InputError(f"{self.name}: cannot read: {error.strerror}") from None
        if rest:
            raise InputError(f"{self.name}: shrank while it was being read")
        return data.toreadonly()


class _Stream(io.RawIOBase):
    def __init__(self, source: Source) -> None:
        self._source = source
        self._position = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        target = memoryview(buffer)
        data = self._source.read(self._position, len(target))
        target[: len(data)] = data
        self._position += len(data)
        return len(data)


def _open(name: str, descriptor: int | None = None) -> Source:
    try:
        with io.FileIO(name if descriptor is None else os.dup(descriptor)) as file:
            status = os.fstat(file.fileno())
            if stat.S_ISREG(status.st_mode):
                return _File(name, file.fileno(), status)
            if not stat.S_ISFIFO(status.st_mode) and not stat.S_ISSOCK(status.st_mode):
                raise InputError(f"{name}: is neither a file nor a pipe")
            return Source(name, _drained(name, file))
    except OSError as error:
        raise InputError(f"{name}: cannot read: {error.strerror}") from None


def _drained(name: str, pipe: io.FileIO) -> memoryview:
    """All that a pipe brings. One that does not block gives None while its writer is idle."""
    pages, length = Pages(_PIPE_ROOM), 0
    advice = "give a regular file, of which only the needed part is read"
    while (count := pipe.readinto(pages.view()[length:])) != 0:
        if count is None:
            select.select([pipe], [], [])
        elif (length := length + count) > _MAX_PIPE_GIB << 30:
            limit = f"the limit of {_MAX_PIPE_GIB} GiB on a pipe"
            raise InputError(f"{name}: is longer than {limit}: {advice}")
        elif length == len(pages):
            try:
                pages.resize(length + max(length // 8, _PIPE_ROOM))
            except MemoryError:
                cause = "is a pipe that is longer than the limit on this process's memory"
                raise InputError(f"{name}: {cause}: {advice}") from None
    return pages.view()[:length]
