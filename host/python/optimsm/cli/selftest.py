"""optimsm selftest"""

import warnings
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from typing import Any

import click

from .. import _native, workloads
from ..cards import survey
from ..curves import DEFAULT_CURVE, Curve, find_curve
from ..engine import Engine
from ..errors import DeviceError
from ..options import BACKENDS, SPLITS, Options
from ..points import Point, Points, as_points
from . import flags, terminal

_CARD_BACKENDS = [name for name, backend in BACKENDS.items() if backend.counts_cycles]


_EXAMPLES = flags.examples(
    "selftest --devices 4  # needs four cards",
    "selftest --backend sim --size 32 --window 10",
)


@click.command("selftest", epilog=_EXAMPLES)
@click.option("--backend", type=click.Choice(_CARD_BACKENDS), default="fpga", show_default=True)
@flags.curve
@flags.profile
@flags.xclbin
@flags.devices
@flags.window
@click.option("--size", type=flags.COUNT, default="2^18", show_default=True, help="Points to use.")
def command(curve: Curve | None, size: int, **backend: Any) -> None:
    """Check the cards on MSMs whose results are known.

    Each card is checked alone, then all together. The checks go from simple to hard, so the first
    that fails points at the cause.
    """
    options = flags.options(**backend)
    bases = workloads.Bases((curve or DEFAULT_CURVE).name)
    points = bases.points(max(size, _native.LANES))
    ids = options.device_ids or _cards_to_test(find_curve(points.curve), options)

    failed = []
    for card in ids:
        test = _Test(bases, points, replace(options, device_ids=(card,), device_count=0))
        if not _passes(f"card {card}", test.of_one_card(), test):
            failed.append(str(card))
    if failed:
        raise DeviceError(f"the self-test failed on card {', '.join(failed)}")
    test = _Test(bases, points, replace(options, device_ids=ids, device_count=0))
    if len(ids) > 1 and not _passes("all cards", test.of_splits(), test):
        raise DeviceError("the self-test failed on the cards together")
    terminal.line(f"{terminal.counted(len(ids), 'card')} passed")


def _cards_to_test(curve: Curve, options: Options) -> tuple[int, ...]:
    """The ids to test: as many free cards as were asked for, or else every card."""
    if BACKENDS[options.backend].simulated:
        return tuple(range(options.device_count or 1))
    cards = survey(curve, options)
    if options.device_count > len(cards):
        raise DeviceError(f"there is no card {len(cards)}: XRT finds {len(cards)}, numbered from 0")
    free_first = sorted(cards, key=lambda card: not card.usable)
    return tuple(sorted(card.id for card in free_first[: options.device_count or None]))


_Checks = dict[str, Callable[[], str | None]]
"""Each returns a remark or none, or raises DeviceError."""


def _passes(label: str, checks: _Checks, engines: ExitStack) -> bool:
    """Prints a line for each check, up to the first that fails."""
    # A warning means that a card failed and another did its share.
    with engines, warnings.catch_warnings(action="error", category=RuntimeWarning):
        for name, check in checks.items():
            try:
                remark = check()
            except (DeviceError, RuntimeWarning) as error:
                terminal.line(f"{label}: {name}: FAILED: {terminal.printable(str(error))}")
                return False
            terminal.line(f"{label}: {name}: ok" + (f", {remark}" if remark else ""))
    return True


def _expect(results: list[Point], expected: list[Point]) -> None:
    if results != expected:
        raise DeviceError("the result is a wrong point")


class _Test(ExitStack):
    """Checks on some cards. They use one engine at a time, which leaving closes."""

    def __init__(self, bases: workloads.Bases, points: Points, options: Options) -> None:
        super().__init__()
        self._bases, self._points, self._options = bases, points, options

    def of_one_card(self) -> _Checks:
        kinds = ("minus-one", "boolean", "equal", "uniform")
        return {
            "handshake": partial(self._load, self._points[:1]),
            "equal, opposite and infinite points": self._special_points,
            "table upload": partial(self._load, self._points),
            **{f"lane {lane}": partial(self._lane, lane) for lane in range(_native.LANES)},
            **{f"{kind} scalars": partial(self._scalars, kind) for kind in kinds},
            "a queue of jobs": self._queue,
        }

    def of_splits(self) -> _Checks:
        return {f"split by {s}": partial(self._split, s) for s in SPLITS if s != "auto"}

    def _load(self, points: Points, **changes: Any) -> None:
        self.close()
        self._engine = self.enter_context(Engine._of(points, replace(self._options, **changes)))

    def _special_points(self) -> None:
        point, opposite, infinity = (self._bases.msm([k]) for k in (1, -1, 0))
        self._load(as_points([point, point, opposite, infinity]))
        batch = [[1, 1, 0, 0], [1, 0, 1, 0], [1, 0, 0, 1]]
        _expect(self._engine.msm_batch(batch), [self._bases.msm([2]), infinity, point])

    def _lane(self, lane: int) -> None:
        scalars = [0] * lane + [1]
        _expect([self._engine.msm(scalars)], [self._bases.msm(scalars)])

    def _scalars(self, kind: str) -> str:
        scalars = workloads.scalars(self._points.curve, len(self._points), kind)
        _expect([self._engine.msm(scalars)], [self._bases.msm(scalars)])
        stats = self._engine.stats
        return (
            f"{(stats.cycles or 0) / stats.n:,.2f} cycles a point, "
            f"{terminal.duration(stats.seconds.msm)} of wall time"
        )

    def _queue(self) -> str:
        """Checks a full queue of jobs. With no table, each digit is a round with its own job."""
        self._load(self._points, precompute=False)
        return self._scalars("uniform")

    def _split(self, split: str) -> str:
        self._load(self._points, split=split)
        return self._scalars("uniform")
