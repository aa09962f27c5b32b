"""What an engine reports of a call. `optimsm msm --json` prints the same under the same names."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, astuple, dataclass, fields
from typing import Any

from . import _native

ACTIVITIES = ("accumulating", "waiting", "stalled", "draining", "aggregating")
"""An adder spends each cycle on one of these."""


@dataclass(frozen=True)
class _Record:
    def __getitem__(self, key: str) -> Any:
        return vars(self)[key]

    def __iter__(self) -> Iterator[str]:
        return (key for key, value in vars(self).items() if _applies(value))

    def keys(self) -> list[str]:
        """The names of the fields that apply. With `__getitem__`, they let `dict` take a record."""
        return list(self)

    def as_dict(self) -> dict[str, Any]:
        """Plain values, for JSON. What does not apply to the backend is left out."""
        return asdict(self, dict_factory=_plain)


def _plain(items: list[tuple[str, Any]]) -> dict[str, Any]:
    return {k: list(v) if isinstance(v, tuple) else v for k, v in items if _applies(v)}


def _applies(value: object) -> bool:
    return value is not None and value != ()


@dataclass(frozen=True)
class Plan(_Record):
    """How the work is laid out. `table_bytes` is what the fullest device holds at one time."""

    window: int
    planes: int
    rounds: int
    iterations: int
    split: str
    chunks: int
    table_bytes: int

    @staticmethod
    def of(plan: _native.Plan) -> "Plan":
        """The library's plan as plain values."""
        shape = (plan.shape.window, plan.shape.planes, plan.shape.rounds)
        return Plan(*shape, plan.iterations, plan.split, plan.chunks, plan.table_bytes)


@dataclass(frozen=True)
class Seconds(_Record):
    """Wall time of reading the points, of making them resident, and of the call."""

    load: float
    precompute: float
    msm: float


@dataclass(frozen=True)
class Adder(_Record):
    """What one adder did. The first five are cycles, and add up to those of its card."""

    accumulating: int
    waiting: int
    """Cycles spent waiting for memory: it had no point, and more were to come."""
    stalled: int
    """Cycles lost to collisions: it held a point that it could not issue."""
    draining: int
    aggregating: int
    additions: int
    """The additions into buckets, without those of the aggregation."""
    aggregation_additions: int

    @staticmethod
    def of(counters: _native.AdderCounters) -> "Adder":
        """Converts the library's record."""
        return Adder(*(getattr(counters, field.name) for field in fields(Adder)))

    @staticmethod
    def total(parts: Iterable["Adder"]) -> "Adder":
        """The counters of one adder over several MSMs."""
        return Adder(*map(sum, zip(*map(astuple, parts), strict=True)))


@dataclass(frozen=True)
class Card(_Record):
    """One card's own counters. `additions` and `stalls` are of all its adders together."""

    cycles: int
    additions: int
    stalls: int
    id: int = 0
    adders: tuple[Adder, ...] = ()
    """Each adder's counters. Empty if the card had nothing to do."""

    @staticmethod
    def of(counters: _native.CardCounters) -> "Card":
        """Converts the library's record."""
        return Card._of(counters.id, counters.cycles, tuple(map(Adder.of, counters.adders)))

    @staticmethod
    def total(parts: Iterable["Card"]) -> "Card":
        """The counters of one card over several MSMs."""
        cards = list(parts)
        by_adder = zip(*(card.adders for card in cards if card.adders), strict=True)
        cycles = sum(card.cycles for card in cards)
        return Card._of(max(card.id for card in cards), cycles, tuple(map(Adder.total, by_adder)))

    @staticmethod
    def _of(card: int, cycles: int, adders: tuple[Adder, ...]) -> "Card":
        additions = sum(adder.additions + adder.aggregation_additions for adder in adders)
        return Card(cycles, additions, sum(adder.stalled for adder in adders), card, adders)


@dataclass(frozen=True)
class Worker(_Record):
    """A cluster's worker, which holds `points` points from index `first` on."""

    address: str
    backend: str
    first: int
    points: int
    read_file: bool
    """Whether it read them from a shared file. Otherwise they were sent to it."""
    plan: Plan


@dataclass(frozen=True)
class Layout:
    """Where an engine's points are. On a cluster the plan is that of the largest range."""

    backend: str
    plan: Plan
    workers: tuple[Worker, ...] = ()


@dataclass(frozen=True)
class Stats(_Record):
    """One call of `msm` or `msm_batch`. `cycles`, `clock_mhz` and `devices` are of cards."""

    curve: str
    n: int
    backend: str
    plan: Plan
    seconds: Seconds
    cycles: int | None = None
    clock_mhz: float | None = None
    devices: tuple[Card, ...] = ()
    workers: tuple[Worker, ...] = ()
