"""Where a command's outputs go."""

import os
import stat
import sys
from contextlib import suppress
from pathlib import Path

from .. import _native, outputs
from .._native import Output
from ..arguments import path_bytes
from ..errors import InputError
from . import streams


def file(
    path: str, kind: Output, force: bool, *inputs: str, public_values: int = 0
) -> _native.AtomicFile:
    """Opens a command's output file. The command may then do without standard output."""
    if path == "-":
        raise InputError("-: name a file to write, as standard output has the report")
    streams.allow_closed_output()
    return outputs.output_file(path, kind, force, inputs, public_values)


def is_open_as(path: str, descriptor: int) -> bool:
    """Whether the path leads to the file or stream that the descriptor writes to."""
    with suppress(OSError):
        status = os.stat(path_bytes(path))  # noqa: PTH116
        is_null = os.path.samestat(status, Path(os.devnull).stat())
        return os.path.samestat(status, os.fstat(descriptor)) and not is_null
    return False


def is_stream(path: str) -> bool:
    """Whether the path is written in place: a pipe, a terminal, /dev/null or our own output."""
    if path == "-":
        raise InputError("-: name a file to write, or /dev/stdout")
    # The null device stands in for a standard stream that was closed.
    for number, name, stream in ((1, "stdout", sys.__stdout__), (2, "stderr", sys.__stderr__)):
        names = f"/dev/{name}", f"/dev/fd/{number}", f"/proc/self/fd/{number}"
        if stream is None and path in names:
            raise InputError(f"{path}: cannot write: it is closed")
    with suppress(OSError):
        mode = os.stat(path_bytes(path)).st_mode  # noqa: PTH116
        if stat.S_ISFIFO(mode) or stat.S_ISCHR(mode):
            return True
    return is_open_as(path, 1) or is_open_as(path, 2)


def send(path: str, text: str) -> None:
    """Writes a whole text to a stream. A pipe is opened only now, as that waits for a reader."""
    # To open a standard stream anew would empty the file that it may be.
    descriptor = next((number for number in (1, 2) if is_open_as(path, number)), None)
    try:
        with open(descriptor or path, "wb", closefd=descriptor is None) as stream:
            stream.write(text.encode())
    except BrokenPipeError:
        raise streams.ReaderGone from None
    except OSError as error:
        raise InputError(f"{path}: cannot write: {error.strerror}") from None
