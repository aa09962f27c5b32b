"""What an Engine runs its MSMs on: this machine's devices here, or a cluster's."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, TypeAlias

from . import _native
from .curves import find_curve
from .errors import InputError
from .options import Options
from .points import Point, point_from_xy
from .progress import stage
from .scalars import Scalars
from .stats import Card, Layout, Plan

Task: TypeAlias = tuple[Scalars, int]
"""Scalars from `as_scalars`, and the index of the base that the first multiplies."""


def native_batch(tasks: Sequence[Task]) -> _native.Batch:
    """The tasks as the library takes them."""
    return _native.Batch([(scalars._limbs, offset) for scalars, offset in tasks])


@dataclass(frozen=True)
class Outcome:
    """What a batch gave: a point for each task, and each card's counters over them all."""

    points: list[Point]
    cards: tuple[Card, ...]
    clock_mhz: float | None
    warnings: list[str]


class Runner(Protocol):
    """Bases that are resident somewhere."""

    layout: Layout
    warnings: list[str]

    def run(self, tasks: Sequence[Task]) -> Outcome:
        """Checks the tasks and computes them."""

    def table(self) -> _native.Bases:
        """The bases with their planes."""

    def close(self) -> None:
        """Frees what dropping the last reference would not."""


class LocalRunner:
    """Runs MSMs on this machine, through the library's engine."""

    def __init__(self, bases: _native.Bases, options: Options) -> None:
        with stage("Preparing the table") as report:
            engine = _native.Engine(bases, options.native(), report)
        self._engine: _native.Engine | None = engine
        self.curve = find_curve(bases.curve)
        self.layout = Layout(engine.backend, Plan.of(engine.plan))
        self.held_bytes = engine.plan.held_bytes
        self.warnings = engine.warnings

    def run(self, tasks: Sequence[Task]) -> Outcome:
        """Checks the tasks and computes them."""
        with stage(f"Computing on {self.layout.backend}") as report:
            results = self._open().run(native_batch(tasks), report)
        by_card = zip(*(cards for _, cards, _, _ in results), strict=True)
        return Outcome(
            [point_from_xy(self.curve, encoded) for encoded, _, _, _ in results],
            tuple(Card.total(map(Card.of, card)) for card in by_card),
            max((clock for _, _, clock, _ in results), default=0) or None,
            [warning for _, _, _, warnings in results for warning in warnings],
        )

    def table(self) -> _native.Bases:
        """The bases with their planes."""
        with stage("Precomputing") as report:
            return self._open().table(report)

    def close(self) -> None:
        """Drops the engine. Its devices close when the last call that uses them returns."""
        self._engine = None

    def _open(self) -> _native.Engine:
        if (engine := self._engine) is None:
            raise InputError("the engine is closed")
        return engine
