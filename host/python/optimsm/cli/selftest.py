"""optimsm selftest"""

import warnings
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import click

from .. import _native, workloads
from ..cards import survey
from ..curves import DEFAULT_CURVE, Curve, g2_of
from ..engine import Engine
from ..errors import DeviceError
from ..options import BACKENDS, SPLITS, Options
from ..points import Point, Points, as_points
from . import flags, terminal

_CARD_BACKENDS = [name for name, backend in BACKENDS.items() if backend.counts_cycles]
_SMALL_KEY = 4096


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

    Each card is checked alone, then all together, in G1 and then in G2 if the card has it. The
    checks go from simple to hard, so the first that fails points at the cause.
    """
    options = flags.options(**backend)
    curve = curve or DEFAULT_CURVE
    ids = options.device_ids or _cards_to_test(curve, options)
    # A point of G2 takes three times the memory and the cycles.
    sizes = zip(_groups(curve, options), (size, size // 4), strict=False)
    keys = [_Key.of(group, max(points, _native.LANES)) for group, points in sizes]

    failed = []
    for card in ids:
        test = _Test(keys, replace(options, device_ids=(card,), device_count=0))
        if not _passes(f"card {card}", test.of_one_card(), test):
            failed.append(str(card))
    if failed:
        raise DeviceError(f"the self-test failed on card {', '.join(failed)}")
    test = _Test(keys, replace(options, device_ids=ids, device_count=0))
    if len(ids) > 1 and not _passes("all cards", test.of_splits(), test):
        raise DeviceError("the self-test failed on the cards together")
    terminal.line(f"{terminal.counted(len(ids), 'card')} passed")


def _groups(curve: Curve, options: Options) -> list[Curve]:
    """The group that was named, and after a G1 its G2 if the card computes in that."""
    g2 = g2_of(curve)
    if g2 is None or g2 == curve or _native.card_windows(g2.name, options.profile) is None:
        return [curve]
    return [curve, g2]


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


@dataclass(frozen=True)
class _Key:
    """Points of one group whose logarithms are known."""

    bases: workloads.Bases
    points: Points

    @staticmethod
    def of(group: Curve, size: int) -> "_Key":
        bases = workloads.Bases(group.name)
        return _Key(bases, bases.points(size))


class _Test(ExitStack):
    """Checks on some cards. Leaving closes their engines."""

    def __init__(self, keys: list[_Key], options: Options) -> None:
        super().__init__()
        self._keys, self._options = keys, options

    def of_one_card(self) -> _Checks:
        checks = self._in_each_group(self._of_one_group)
        if len(self._keys) > 1:
            checks["both groups in turn"] = self._both_groups
        return checks

    def of_splits(self) -> _Checks:
        splits = [split for split in SPLITS if split != "auto"]
        return self._in_each_group(
            lambda key: {f"split by {split}": partial(self._split, key, split) for split in splits}
        )

    def _in_each_group(self, checks: Callable[[_Key], _Checks]) -> _Checks:
        return {
            name + suffix: check
            for key, suffix in zip(self._keys, ("", " in G2"), strict=False)
            for name, check in checks(key).items()
        }

    def _of_one_group(self, key: _Key) -> _Checks:
        kinds = ("minus-one", "boolean", "equal", "uniform")
        return {
            "handshake": partial(self._load, key.points[:1]),
            "equal, opposite and infinite points": partial(self._special_points, key),
            "table upload": partial(self._load, key.points),
            **{f"lane {lane}": partial(self._lane, key, lane) for lane in range(_native.LANES)},
            **{f"{kind} scalars": partial(self._scalars, key, kind) for kind in kinds},
            "a queue of jobs": partial(self._queue, key),
        }

    def _open(self, points: Points, **changes: Any) -> Engine:
        return self.enter_context(Engine._of(points, replace(self._options, **changes)))

    def _load(self, points: Points, **changes: Any) -> None:
        self.close()
        self._engine = self._open(points, **changes)

    def _special_points(self, key: _Key) -> None:
        point, opposite, infinity = (key.bases.msm([k]) for k in (1, -1, 0))
        self._load(as_points([point, point, opposite, infinity]))
        batch = [[1, 1, 0, 0], [1, 0, 1, 0], [1, 0, 0, 1]]
        _expect(self._engine.msm_batch(batch), [key.bases.msm([2]), infinity, point])

    def _lane(self, key: _Key, lane: int) -> None:
        scalars = [0] * lane + [1]
        _expect([self._engine.msm(scalars)], [key.bases.msm(scalars)])

    def _scalars(self, key: _Key, kind: str) -> str:
        scalars = workloads.scalars(key.points.curve, len(key.points), kind)
        _expect([self._engine.msm(scalars)], [key.bases.msm(scalars)])
        stats = self._engine.stats
        return (
            f"{(stats.cycles or 0) / stats.n:,.2f} cycles a point, "
            f"{terminal.duration(stats.seconds.msm)} of wall time"
        )

    def _queue(self, key: _Key) -> str:
        """Checks a full queue of jobs. With no table, each digit is a round with its own job."""
        self._load(key.points, precompute=False)
        return self._scalars(key, "uniform")

    def _both_groups(self) -> None:
        """Checks that a job finds nothing of one in the other group. Small keys show that too."""
        self.close()
        engines = [(key, self._open(key.points[:_SMALL_KEY])) for key in self._keys]
        for seed, (key, engine) in enumerate(2 * engines):
            scalars = workloads.scalars(engine.curve, len(engine), seed=seed)
            _expect([engine.msm(scalars)], [key.bases.msm(scalars)])

    def _split(self, key: _Key, split: str) -> str:
        self._load(key.points, split=split)
        return self._scalars(key, "uniform")
