"""Checks of the plain arguments that callers pass: counts, names and paths."""

import operator
import os
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from . import _native
from .errors import InputError
from .sequences import first_masked

_MAX_UNSIGNED = 2**32 - 1
_PATH_MAX = 4096


def whole_number(name: str, value: Any, low: int, high: int) -> int:
    """The value of an option, which must be an integer within those bounds."""
    with suppress(TypeError):
        number = operator.index(value)
        if low <= number <= high and not isinstance(value, bool) and first_masked(value) is None:
            return number
    raise InputError(f"{name} must be an integer from {low} to {high}")


def is_many(value: Any) -> bool:
    """Whether an option that takes one integer or several was given several."""
    return isinstance(value, Iterable) and getattr(value, "ndim", 1) != 0


def one_of(name: str, value: Any, choices: Iterable[str]) -> str:
    """The value of an option, which must be among the choices."""
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"unknown {name} {value!r}: choose from {', '.join(choices)}")
    return value


def thread_count(threads: int | None) -> int:
    """The caller's number of threads, or one for each processor that the process may use."""
    if threads is None:
        return _native.default_threads()
    count = unsigned(threads)
    _native.Options(threads=count)
    return count


def path_bytes(path: Any) -> bytes:
    """A path as the library takes it."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"a value of type {type(path).__name__} is not a path")
    if len(name := os.fspath(path)) >= _PATH_MAX:
        raise InputError(f"a name of {len(name)} characters is too long to be a path")
    with suppress(UnicodeError):
        if b"\0" not in (encoded := os.fsencode(name)):
            return encoded
    raise InputError(f"{name!r} is not a path")


def unsigned(value: Any, low: int = 0) -> int:
    """The value if it is an integer from `low` to 2^32 - 1.

    Anything else gives 2^32 - 1, which the library refuses with the option's own range.
    """
    try:
        return whole_number("", value, low, _MAX_UNSIGNED)
    except InputError:
        return _MAX_UNSIGNED
