"""Files to write, which replace nothing that would be missed."""

import os
from collections.abc import Iterable

from . import _native
from ._native import Output
from .arguments import path_bytes
from .errors import InputError

_Path = str | os.PathLike[str]


def same_file(first: _Path, second: _Path) -> bool:
    """Whether two paths lead to one file, which need not exist yet."""
    return os.path.realpath(path_bytes(first)) == os.path.realpath(path_bytes(second))


def output_file(
    path: _Path, kind: Output, force: bool, inputs: Iterable[_Path] = (), public_values: int = 0
) -> _native.AtomicFile:
    """Opens an output. Call it before the work, so that a bad path costs no time.

    `force` lets it replace any file but one of the inputs.
    """
    if any(same_file(path, other) for other in inputs):
        raise InputError(f"{os.fsdecode(path)}: is also an input, and would be overwritten")
    if not force:
        advice = "name another file, or give --force (force=True)"
        _native.check_replaceable(path_bytes(path), kind, public_values, advice)
    return _native.AtomicFile(path_bytes(path))
