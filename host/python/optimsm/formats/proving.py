"""Quick checks of a prover's two files, before the library takes its time to load them."""

import os
from contextlib import suppress
from pathlib import Path

from .. import _native
from ..arguments import path_bytes
from ..errors import InputError
from . import impostors
from .source import Source, StandardInput


def is_saved_key(source: Source) -> bool:
    """Whether the file begins as a whole key with its tables does."""
    return _begins(source, _native.KEY_MAGIC)


def is_key(source: Source) -> bool:
    """Whether the file begins as a zkey or a saved key does."""
    return _begins(source, b"zkey") or is_saved_key(source)


def is_wtns(source: Source) -> bool:
    """Whether the file begins as a wtns does."""
    return _begins(source, b"wtns")


def wtns_bytes(values: int) -> int:
    """The length of the wtns that snarkjs and circom write, on both curves of a prover."""
    headers, scalar = 3 * 12, 32
    width_prime_and_count = 4 + scalar + 4
    return headers + width_prime_and_count + values * scalar


def open_saved_key(source: Source) -> _native.KeyFile:
    """Reads a saved key's headers, and none of its points."""
    if source.path is None:
        raise InputError("a saved key must be a regular file")
    return _native.KeyFile(path_bytes(source.name))


def check_key(source: Source) -> _native.ProvingKey:
    """The header of a zkey or a saved key that the library can open.

    Of any other file it says what that is.
    """
    with impostors.reading(source, impostors.ZKEY, [impostors.SAVED_KEY]):
        if is_saved_key(source):
            return open_saved_key(source).header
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


def _begins(source: Source, signature: bytes) -> bool:
    return source.read(0, len(signature)) == signature


def _is_pipe(path: str | os.PathLike[str]) -> bool:
    with suppress(OSError):
        return Path(os.fsdecode(path_bytes(path))).is_fifo()
    return False
