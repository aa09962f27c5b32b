"""An engine's options, from Python's values to the library's, which has the rules for them."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from typing import Any, TypedDict

from . import _native
from .arguments import is_many, path_bytes, thread_count, unsigned, whole_number
from .errors import InputError, printable

BACKENDS = {backend.name: backend for backend in _native.BACKENDS}
PROFILES = _native.PROFILES
SPLITS = _native.SPLITS

_MAX_BYTES = 2**63
_SIZE = re.compile(r"(\d{1,20})(?:\.(\d{1,20}))?\s*(?:([kmgt])(i?))?(b?)", re.I | re.ASCII)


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


def parse_size(size: int | str) -> int:
    """A size in bytes. kB, MB and so on are powers of 1000, and KiB or a bare K of 1024."""
    if isinstance(size, str):
        match = _SIZE.fullmatch(size.strip())
        if not match:
            raise InputError(f"{size!r} is not a size: write it like 4096, 512MiB or 16GB")
        whole, decimals, prefix, binary, unit = match.groups("")
        power = "kmgt".index(prefix.lower()) + 1 if prefix else 0
        multiple = (1000 if unit and not binary else 1024) ** power
        size = int(whole + decimals) * multiple // 10 ** len(decimals)
    return whole_number("memory", size, 0, _MAX_BYTES)


def _name(value: Any) -> str:
    return printable(value if isinstance(value, str) else repr(value))


def _device_ids(devices: Any) -> tuple[int, ...]:
    if ids := tuple(map(unsigned, islice(devices, _native.MAX_DEVICES + 1))):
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
        """Checks a caller's options, and raises InputError for what no backend could accept."""
        are_listed = is_many(devices)
        options = Options(
            backend=_name(backend),
            device_ids=_device_ids(devices) if are_listed else (),
            device_count=0 if are_listed or devices is None else unsigned(devices, low=1),
            profile=_name(profile),
            xclbin=b"" if xclbin is None else path_bytes(xclbin),
            split=_name(split),
            window=None if window is None else unsigned(window),
            memory=None if memory is None else parse_size(memory),
            threads=None if threads is None else unsigned(threads),
            precompute=precompute,
            verify=bool(verify),
            fixed_work=bool(fixed_work),
            allow_unencrypted=bool(allow_unencrypted),
        )
        options.native()
        return options

    def native(self) -> _native.Options:
        """The options as the library takes them. It checks them too."""
        values: dict[str, Any] = vars(self) | {"threads": thread_count(self.threads)}
        del values["allow_unencrypted"]  # the library has no clusters
        return _native.Options(**values)
