from collections.abc import Callable, Sequence
from enum import Enum
from typing import Protocol, TypeAlias

from _typeshed import ReadableBuffer

class Source(Protocol):
    size: int
    def read(self, offset: int, length: int) -> memoryview: ...

Report: TypeAlias = Callable[[int, int], None] | None

BACKENDS: list[BackendType]
LANES: int
MAX_DEVICES: int
MAX_POINTS: int
PROFILES: tuple[str, ...]
TABLE_MAGIC: bytes
KEY_MAGIC: bytes

def default_threads() -> int: ...

class Role(Enum):
    plain = 0
    lagrange = 1
    quotient = 2
    witness = 3
    blob = 4

class Origin:
    format: str
    section: str
    role: Role
    size: int
    first: int
    witness_begin: int
    witness_end: int
    def __init__(
        self,
        format: str = "",
        section: str = "",
        role: Role = ...,
        size: int = 0,
        first: int = 0,
        witness_begin: int = 0,
    ) -> None: ...
    def skipping(self, points: int, /) -> Origin: ...
    def pair(
        self,
        points: int,
        offset: int,
        count: int,
        is_witness: bool,
        is_part: bool,
        name: str,
        advice: str,
        /,
    ) -> int: ...

class Bases:
    curve: str
    origin: Origin
    is_checked: bool
    def __len__(self) -> int: ...
    def with_origin(self, origin: Origin, /) -> Bases: ...
    def slice(self, begin: int, end: int, /) -> Bases: ...
    def signed_sum(self, added: int, /) -> bytes: ...
    def encode(self, encoding: str, compressed: bool, /) -> bytes: ...

def point_bytes(curve: str, encoding: str, compressed: bool, /) -> int: ...
def decode_points(
    curve: str,
    records: ReadableBuffer,
    stride: int,
    encoding: str,
    compressed: bool = False,
    validate: bool = True,
    threads: int = 1,
    report: Report = None,
    is_checked: bool = False,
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

class WipedBytes:
    def __init__(self, size: int, /) -> None: ...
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
    powers_g2: Array
    bases_g2: Array
    def __init__(self, source: Source, /) -> None: ...

class ProvingKey:
    curve: str
    public_values: int
    is_provable: bool
    a: Array
    b1: Array
    b2: Array
    c: Array
    h: Array
    powers: Array
    def __init__(self, source: Source, /) -> None: ...

class Witness:
    curve: str
    value_bytes: int
    values: Array
    def __init__(self, source: Source, /) -> None: ...

def refuse_holes(zkey: Source, section: str, first: int, bases: Bases, /) -> None: ...

class Shape:
    window: int
    planes: int
    rounds: int

class TableFile:
    curve: str
    shape: Shape
    version: int
    is_checked: bool
    origin: Origin
    extent: tuple[int, int]
    def __init__(self, path: bytes, /) -> None: ...
    def __len__(self) -> int: ...
    def load(
        self,
        begin: int,
        end: int,
        with_planes: bool,
        validate: bool,
        threads: int,
        report: Report,
        /,
    ) -> Bases: ...
    def verify(self, threads: int, report: Report, /) -> None: ...

class Output(Enum):
    table = 0
    saved_key = 1
    proof = 2
    other = 3
    recognised = 4

def check_replaceable(path: bytes, kind: Output, public_values: int, advice: str, /) -> None: ...

class AtomicFile:
    def __init__(self, path: bytes, /) -> None: ...
    def write(self, data: ReadableBuffer, /) -> None: ...
    def prepare(self) -> None: ...
    def commit(self) -> None: ...

def write_table(bases: Bases, file: AtomicFile, report: Report, /) -> None: ...
def shape_for_file(curve: str, count: int, options: Options, /) -> Shape: ...
def precompute(bases: Bases, shape: Shape, threads: int, report: Report, /) -> Bases: ...

SPLITS: tuple[str, ...]
REFERENCE_BACKEND: str

class Options:
    def __init__(
        self,
        *,
        backend: str = ...,
        device_ids: Sequence[int] = ...,
        device_count: int = ...,
        profile: str = ...,
        xclbin: bytes = ...,
        threads: int = ...,
        memory: int | None = ...,
        window: int | None = ...,
        split: str = ...,
        precompute: bool | None = ...,
        verify: bool = ...,
        fixed_work: bool = ...,
    ) -> None: ...

class Plan:
    shape: Shape
    iterations: int
    split: str
    devices: int
    chunks: int
    table_bytes: int
    held_bytes: int

class SetPlan:
    name: str
    group: str
    backend: str
    points: int
    plan: Plan

class KeyPlan:
    terms: int
    sets: list[SetPlan]
    warnings: list[str]

class Forecast:
    cycles: int
    clock_mhz: float
    host_bytes: int
    bank_bytes: int
    total_seconds: float
    held_seconds: float
    upload_seconds: float
    table_upload_seconds: float
    conversion_seconds: float

class AdderCounters:
    accumulating: int
    stalled: int
    waiting: int
    aggregating: int
    draining: int
    additions: int
    aggregation_additions: int

class CardCounters:
    id: int
    cycles: int
    adders: list[AdderCounters]

class CardState:
    name: str

class CardStatus:
    id: int
    address: str
    state: CardState
    cause: bytes

CARD_MEMORY: int

def survey_cards(curve: str, options: Options, /) -> list[CardStatus]: ...
def plan(curve: str, count: int, options: Options, /) -> Plan: ...
def plan_key(path: bytes, options: Options, /) -> KeyPlan: ...
def card_windows(curve: str, profile: str, /) -> tuple[int, int] | None: ...
def forecast(curve: str, plan: Plan, profile: str, threads: int, /) -> Forecast: ...
def forecast_for(
    curve: str, plan: Plan, profile: str, threads: int, scalars: ReadableBuffer, /
) -> Forecast: ...

class BackendType:
    name: str
    simulated: bool
    device: str
    has_devices: bool
    takes_xclbin: bool
    counts_cycles: bool
    needs_table: bool
    host_copies: int

def probe(curve: str, options: Options, /) -> tuple[str, int, int]: ...

class Batch:
    def __init__(self, tasks: Sequence[tuple[ReadableBuffer, int]], /) -> None: ...
    def check(self, curve: str, points: int, origin: Origin, /) -> None: ...

class Engine:
    plan: Plan
    backend: str
    warnings: list[str]
    def __init__(self, bases: Bases, options: Options, report: Report, /) -> None: ...
    def table(self, report: Report, /) -> Bases: ...
    def run(
        self, batch: Batch, report: Report, /
    ) -> list[tuple[bytes, list[CardCounters], float, list[str]]]: ...

class Stage:
    name: str
    backend: str
    seconds: float
    cycles: int
    clock_mhz: float

class Key:
    name: str
    curve: str
    variables: int
    public_values: int
    domain: int
    def __init__(self, path: bytes, validate: bool, threads: int, report: Report, /) -> None: ...

class KeyFile:
    version: int
    header: ProvingKey
    tables: dict[str, TableFile]
    def __init__(self, path: bytes, /) -> None: ...
    def verify(self, threads: int, report: Report, /) -> None: ...

def precompute_key(key: Key, options: Options, file: AtomicFile, report: Report, /) -> None: ...

class DeviceHealth:
    working: int
    failures: list[str]

class Prover:
    backend: str
    warnings: list[str]
    def __init__(self, key: Key, options: Options, report: Report, /) -> None: ...
    def health(self) -> DeviceHealth: ...
    def read_witness(self, wtns: bytes, /) -> Limbs: ...
    def decode_witness(self, wtns: ReadableBuffer, /) -> Limbs: ...
    def prove(
        self, witness: ReadableBuffer, name: bytes, report: Report, /
    ) -> tuple[str, str, list[Stage], list[str]]: ...
    def check_subgroups(self, report: Report, /) -> None: ...
    def save(self, file: AtomicFile, report: Report, /) -> None: ...

class Verifier:
    curve: str
    def __init__(self, path_or_parts: bytes | list[Bases], threads: int, /) -> None: ...
    def objection(self, proof: bytes, values: bytes, width: int, /) -> str | None: ...
