"""An engine's options, checked once for Python callers and the command line."""

import operator
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, TypedDict

from . import _native
from .errors import InputError
from .sequences import first_masked

BACKENDS = {backend.name: backend for backend in _native.BACKENDS}
PROFILES = _native.PROFILES
SPLITS = ("auto", "iterations", "points", "slices")

_MAX_WINDOW = 64
_MAX_BYTES = 2**63
_SIZE = re.compile(r"(\d{1,20}(?:\.\d{1,20})?)\s*(?:([kmgt])(i?))?(b?)", re.I | re.ASCII)
_PATH_MAX = 4096


class EngineArguments(TypedDict, total=False):
    """The keyword arguments that set up a backend."""

    devices: int | Iterable[int] | None
    profile: str
    xclbin: str | os.PathLike[str] | None
    split: str
    window: int | None
    memory: int | str | None
    threads: int | None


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
    """Every processor that the process may use, unless the caller says otherwise."""
    if threads is None:
        return _native.default_threads()
    return whole_number("threads", threads, 1, _native.MAX_THREADS)


def parse_size(size: int | str) -> int:
    """Bytes. kB, MB, GB and TB are powers of 1000; KiB or a bare K, and so on, of 1024."""
    if isinstance(size, str):
        match = _SIZE.fullmatch(size.strip())
        if not match:
            raise InputError(f"{size!r} is not a size: write it like 4096, 512MiB or 16GB")
        number, prefix, binary, unit = match.groups()
        power = "kmgt".index(prefix.lower()) + 1 if prefix else 0
        size = int(Decimal(number) * (1000 if unit and not binary else 1024) ** power)
    return whole_number("memory", size, 0, _MAX_BYTES)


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


def _device_ids(devices: Any) -> tuple[int, ...]:
    if devices is None:
        return ()
    if not is_many(devices):
        return tuple(range(whole_number("devices", devices, 1, _native.MAX_DEVICES)))
    ids = tuple(whole_number("a device id", id_, 0, _native.MAX_DEVICES - 1) for id_ in devices)
    if not ids:
        raise InputError("the list of devices is empty")
    return ids


@dataclass(frozen=True)
class Options:
    """Checked options. On a cluster's worker, None means that worker's own default."""

    backend: str
    device_ids: tuple[int, ...]
    profile: str
    xclbin: bytes
    split: str
    window: int | None
    memory: int | None
    threads: int | None
    precompute: bool | None
    """None builds a table for cards, and elsewhere only under a memory budget."""

    @staticmethod
    def of(
        *,
        backend: str = "auto",
        devices: int | Iterable[int] | None = None,
        profile: str = "default",
        xclbin: str | os.PathLike[str] | None = None,
        split: str = "auto",
        window: int | None = None,
        memory: int | str | None = None,
        threads: int | None = None,
        precompute: bool | None = True,
    ) -> "Options":
        """Raises InputError for what no backend could accept."""
        options = Options(
            one_of("backend", backend, ("auto", *BACKENDS)),
            _device_ids(devices),
            one_of("profile", profile, PROFILES),
            b"" if xclbin is None else path_bytes(xclbin),
            one_of("split", split, SPLITS),
            None if window is None else whole_number("window", window, 1, _MAX_WINDOW),
            None if memory is None else parse_size(memory),
            None if threads is None else thread_count(threads),
            precompute,
        )
        options.native()
        return options

    def native(self) -> _native.Options:
        """The same, for the library."""
        return _native.Options(
            self.backend,
            self.device_ids,
            self.profile,
            self.xclbin,
            thread_count(self.threads),
            self.memory,
            self.window,
            self.split,
            self.precompute,
        )
