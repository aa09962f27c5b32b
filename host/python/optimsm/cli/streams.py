"""Standard streams that may be closed, full, without a reader, or unable to encode a name."""

import io
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import TextIO

from ..errors import InputError, warn


class ReaderGone(Exception):
    """Nobody reads standard output any more."""


class _Guarded(io.TextIOBase):
    """Writes through at once. If that fails, it calls `failed` once and drops all that follows."""

    def __init__(self, stream: TextIO | None, failed: Callable[[OSError | None], None]) -> None:
        self._stream = stream
        self._failed: Callable[[OSError | None], None] | None = failed

    @property
    def encoding(self) -> str:  # type: ignore[override]
        return getattr(self._stream, "encoding", None) or "utf-8"

    def isatty(self) -> bool:
        return self._stream is not None and self._stream.isatty()

    def write(self, text: str) -> int:
        encodable = text.encode(self.encoding, "backslashreplace").decode(self.encoding)
        if text and self._stream is None:
            self._fail(None)
        elif text and self._stream is not None:
            try:
                self._stream.write(encodable)
                self._stream.flush()
            except OSError as error:
                with io.FileIO(os.devnull, "w") as nowhere:  # for the flush at exit too
                    os.dup2(nowhere.fileno(), self._stream.fileno())
                self._fail(error)
        return len(text)

    def _fail(self, error: OSError | None) -> None:
        failed, self._failed = self._failed, None
        if failed:
            failed(error)


def _refuse(error: OSError | None) -> None:
    if isinstance(error, BrokenPipeError | ConnectionResetError):
        raise ReaderGone
    cause = error.strerror if error else "it is closed"
    raise InputError(f"standard output: cannot write: {cause}")


def allow_closed_output() -> None:
    """Makes a closed standard output a warning, for a command whose result is a file."""
    output = sys.stdout
    if isinstance(output, _Guarded) and output._stream is None:
        output._failed = lambda _: warn("standard output is closed, so the report is not shown")


@contextmanager
def guarded() -> Iterator[None]:
    """Makes a failure to write standard output an error, and ignores one on standard error."""
    # A file must not get a closed stream's descriptor, or it would receive what libraries print.
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= 2:
        pass
    os.close(descriptor)
    with (
        redirect_stdout(_Guarded(sys.stdout, _refuse)),
        redirect_stderr(_Guarded(sys.stderr, lambda _: None)),
    ):
        yield
