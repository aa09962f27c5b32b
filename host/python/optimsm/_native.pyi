from collections.abc import Callable, Sequence
from enum import Enum
from typing import TypeAlias

from _typeshed import ReadableBuffer

from .formats.source import Source

Report: TypeAlias = Callable[[int, int], None] | None

BACKENDS: list[BackendType]
LANES: int
MAX_DEVICES: int
MAX_POINTS: int
MAX_THREADS: int
PROFILES: tuple[str, ...]
TABLE_MAGIC: bytes
TABLE_VERSION: int

def default_threads() -> int: ...

class Bases:
    curve: str
    indivisible: bool
    def __len__(self) -> int: ...
    def slice(self, begin: int, end: int, with_planes: bool, /) -> Bases: ...
    def encode(self, encoding: str, compressed: bool, /) -> bytes: ...

def point_bytes(curve: str, encoding: str, compressed: bool, /) -> int: ...
def decode_points(
    curve: str,
    records: ReadableBuffer,
    stride: int,
    encoding: str,
    compressed: bool,
    validate: bool,
    indivisible: bool,
    threads: int,
    report: Report,
    /,
) -> Bases: ...
def progression(
    curve: str,
    first: ReadableBuffer,
    step: ReadableBuffer,
    count: int,
    threads: int,
    report: Report,
    /,
) -> Bases: ...
def progression_msm(
    curve: str, first: ReadableBuffer, step: ReadableBuffer, scalars: ReadableBuffer, /
) -> bytes: ...

class Limbs:
    def __buffer__(self, flags: int, /) -> memoryview: ...

def decode_scalars(
    curve: str,
    records: ReadableBuffer,
    stride: int,
    width: int,
    big_endian: bool = False,
    reduce: bool = False,
    montgomery: bool = False,
) -> Limbs: ...
def is_aligned(buffer: ReadableBuffer, /) -> bool: ...
def can_compress(encoding: str, /) -> bool: ...
def first_infinity(bases: Bases, /) -> int | None: ...

class Array:
    offset: int
    count: int

class PowersOfTau:
    curve: str
    powers: Array
    bases: Array
    def __init__(self, source: Source, /) -> None: ...

class ProvingKey:
    curve: str
    public_values: int
    a: Array
    b1: Array
    c: Array
    h: Array
    powers: Array
    def __init__(self, source: Source, /) -> None: ...

class Witness:
    curve: str
    value_bytes: int
    values: Array
    def __init__(self, source: Source, /) -> None: ...

class Shape:
    window: int
    planes: int
    rounds: int

class TableFile:
    curve: str
    shape: Shape
    section: tuple[int, int, bool]
    indivisible: bool
    def __init__(self, path: bytes, /) -> None: ...
    def __len__(self) -> int: ...
    def load(self, begin: int, end: int, threads: int, report: Report, /) -> Bases: ...

class AtomicFile:
    def __init__(self, path: bytes, /) -> None: ...
    def write(self, data: ReadableBuffer, /) -> None: ...
    def commit(self) -> None: ...

def write_table(
    bases: Bases, file: AtomicFile, section: tuple[int, int, bool], report: Report, /
) -> None: ...
def precompute(bases: Bases, shape: Shape, threads: int, report: Report, /) -> Bases: ...

class Options:
    def __init__(
        self,
        backend: str,
        device_ids: Sequence[int],
        profile: str,
        xclbin: bytes,
        threads: int,
        memory: int | None,
        window: int | None,
        split: str,
        precompute: bool | None,
        /,
    ) -> None: ...

class Plan:
    shape: Shape
    iterations: int
    split: str
    devices: int
    chunks: int
    table_bytes: int

class Forecast:
    cycles: int
    clock_mhz: float
    host_bytes: int
    upload_seconds: float
    table_upload_seconds: float

def plan(curve: str, count: int, options: Options, /) -> Plan: ...
def card_windows(curve: str, profile: str, /) -> tuple[int, int]: ...
def forecast(curve: str, plan: Plan, profile: str, /) -> Forecast: ...

class DeviceKind(Enum):
    card = 0
    gpu = 1
    cpu = 2

class BackendType:
    name: str
    kind: DeviceKind
    simulated: bool

def probe(curve: str, options: Options, /) -> tuple[str, int, int]: ...

class Batch:
    def __init__(self, tasks: Sequence[tuple[ReadableBuffer, int]], /) -> None: ...
    def check(self, curve: str, points: int, indivisible: bool, /) -> None: ...

class Engine:
    plan: Plan
    backend: str
    warnings: list[str]
    def __init__(self, bases: Bases, options: Options, report: Report, /) -> None: ...
    def table(self, report: Report, /) -> Bases: ...
    def run(
        self, batch: Batch, report: Report, /
    ) -> list[tuple[bytes, list[tuple[int, int, int]], float, list[str]]]: ...
