"""Quick checks of a prover's two files, before the library takes its time to load them."""

import os
from contextlib import suppress
from pathlib import Path

from .. import _native
from ..arguments import path_bytes
from ..errors import InputError
from . import impostors
from .source import Source, StandardInput


def check_key(source: Source) -> _native.ProvingKey:
    """The header of a zkey that the library can open. Of any other file it says what that is."""
    with impostors.reading(source, impostors.ZKEY):
        header = _native.ProvingKey(source)
        if source.path is None:
            raise InputError("a zkey must be a regular file")
    return header


def check_witness(path: str | os.PathLike[str]) -> None:
    """Refuses a file that is no wtns. A pipe is left alone, since its writer may be at work."""
    if isinstance(path, StandardInput) or _is_pipe(path):
        return
    with impostors.reading(source := Source.of(path), impostors.WTNS):
        _native.Witness(source)


def _is_pipe(path: str | os.PathLike[str]) -> bool:
    with suppress(OSError):
        return Path(os.fsdecode(path_bytes(path))).is_fifo()
    return False
