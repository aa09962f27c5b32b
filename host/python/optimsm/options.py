"""An engine's options, from Python's values to the library's, which has the rules for them."""

import operator
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice
from typing import Any, TypedDict

from . import _native
from .errors import InputError, printable
from .sequences import first_masked

BACKENDS = {backend.name: backend for backend in _native.BACKENDS}
PROFILES = _native.PROFILES
SPLITS = _native.SPLITS

_MAX_UNSIGNED = 2**32 - 1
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
    verify: bool
    fixed_work: bool
    allow_unencrypted: bool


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
    count = _unsigned(threads)
    _native.Options(threads=count)
    return count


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


def _unsigned(value: Any, low: int = 0) -> int:
    """Any other value becomes the largest, which the library refuses with the option's bounds."""
    try:
        return whole_number("", value, low, _MAX_UNSIGNED)
    except InputError:
        return _MAX_UNSIGNED


def _name(value: Any) -> str:
    return printable(value if isinstance(value, str) else repr(value))


def _device_ids(devices: Any) -> tuple[int, ...]:
    if ids := tuple(map(_unsigned, islice(devices, _native.MAX_DEVICES + 1))):
        return ids
    raise InputError("the list of devices is empty")


@dataclass(frozen=True, kw_only=True)
class Options:
    """Checked options. On a cluster's worker, None means that worker's own default."""

    backend: str
    device_ids: tuple[int, ...]
    device_count: int
    """Asks for so many devices that are free, unless it is 0."""
    profile: str
    xclbin: bytes
    split: str
    window: int | None
    memory: int | None
    threads: int | None
    precompute: bool | None
    """None builds a table if the backend needs one, or if `memory` is set."""
    verify: bool
    fixed_work: bool
    allow_unencrypted: bool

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
        verify: bool = False,
        fixed_work: bool = False,
        allow_unencrypted: bool = False,
    ) -> "Options":
        """Raises InputError for what no backend could accept."""
        are_listed = is_many(devices)
        options = Options(
            backend=_name(backend),
            device_ids=_device_ids(devices) if are_listed else (),
            device_count=0 if are_listed or devices is None else _unsigned(devices, low=1),
            profile=_name(profile),
            xclbin=b"" if xclbin is None else path_bytes(xclbin),
            split=_name(split),
            window=None if window is None else _unsigned(window),
            memory=None if memory is None else parse_size(memory),
            threads=None if threads is None else _unsigned(threads),
            precompute=precompute,
            verify=bool(verify),
            fixed_work=bool(fixed_work),
            allow_unencrypted=bool(allow_unencrypted),
        )
        options.native()
        return options

    def native(self) -> _native.Options:
        """The same, for the library, which checks them."""
        values: dict[str, Any] = vars(self) | {"threads": thread_count(self.threads)}
        del values["allow_unencrypted"]  # the library has no clusters
        return _native.Options(**values)
