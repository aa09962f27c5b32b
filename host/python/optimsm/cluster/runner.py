"""An engine whose points are spread over workers, in ranges."""

import threading
import weakref
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from distributed import Future

from .. import _native
from ..errors import DeviceError, InputError
from ..formats.point_file import PointFile
from ..options import Options
from ..points import Point, Points
from ..runner import LocalRunner, Outcome, Task, native_batch
from ..stats import Card
from . import worker
from .link import Link, Loss
from .members import Member
from .placement import Placement, Share

_MAX_ATTEMPTS = 9
"""The tries of one call, so that a range that kills each worker cannot go round for ever."""

_AHEAD = 2
"""The MSMs of a batch that a worker has at one time: one runs while the next arrives."""


class ClusterRunner:
    """Runs MSMs on a cluster, with each part pinned to the worker that has its table."""

    def __init__(self, points: Points | PointFile, options: Options, cluster: Any) -> None:
        self._origin = (points._bases if isinstance(points, Points) else points).origin
        self._turn = threading.Lock()
        self._link = Link(cluster, options.allow_unencrypted)
        self._disconnect = weakref.finalize(self, self._link.close)
        # The check is made here and not by the workers, since it must not trust them.
        self._placement = Placement(self._link, points, replace(options, verify=False))
        self._verifier: LocalRunner | None = None
        self.warnings: list[str] = []
        try:
            self._link.open()
            self._despite_losses(lambda: [], self.warnings)  # only places the tables
            if options.verify:
                everything = self._placement.read(range(self._placement.size))
                self._verifier = _on_the_cpu(everything, options.threads)
        except BaseException:
            self.close()
            raise

    def run(self, tasks: Sequence[Task]) -> Outcome:
        """Computes the tasks. They are checked here, so a fault has its index in the whole."""
        self._link.check_process()
        native_batch(tasks).check(self._placement.curve, self._placement.size, self._origin)
        warnings: list[str] = []
        done: dict[Share, list[Outcome]] = {}
        with self._turn:
            if not self._disconnect.alive:
                raise InputError("the engine is closed")
            self._despite_losses(lambda: self._compute(tasks, done), warnings)
            shares = sorted(self._placement.shares, key=lambda share: share.part.start)
        outcomes = [outcome for share in shares for outcome in done[share]]
        cards: dict[tuple[Member, int], list[Card]] = {}
        for share in shares:
            for card in (card for outcome in done[share] for card in outcome.cards):
                cards.setdefault((share.member, card.id), []).append(card)
        by_task = zip(*(done[share] for share in shares), strict=True)
        points = [_sum([outcome.points[0] for outcome in parts]) for parts in by_task]
        if (verifier := self._verifier) and verifier.run(tasks).points != points:
            raise DeviceError(
                "verification failed: the cluster gave another point than the CPU does from the "
                "bare points"
            )
        return Outcome(
            points,
            tuple(map(Card.total, cards.values())),
            min((outcome.clock_mhz for outcome in outcomes if outcome.clock_mhz), default=None),
            warnings + [warning for outcome in outcomes for warning in outcome.warnings],
        )

    def table(self) -> _native.Bases:
        """Refuses, since no process holds a cluster's whole table."""
        raise InputError("a cluster's table is in parts: write one with `optimsm precompute`")

    def close(self) -> None:
        """Frees the workers' tables."""
        with self._turn:
            self._disconnect()

    def _despite_losses(self, work: Callable[[], list[Loss]], warnings: list[str]) -> None:
        """Gives a lost worker's ranges to the others, and goes on with what is not yet done."""
        placement = self._placement
        losses: list[Loss] = []
        for _ in range(_MAX_ATTEMPTS):
            new = placement.mend(losses, warnings) if losses or not placement.is_whole else []
            if not (new := new or work()):
                holders = {share.member for share in placement.shares}
                for loss in losses:
                    is_back = loss.member in holders
                    sequel = "it has come back" if is_back else "the other workers took its range"
                    warnings.append(f"{loss}; {sequel}")
                self.layout = placement.layout
                return
            losses += new
        raise DeviceError("; ".join(["too many workers failed", *map(str, losses)]))

    def _compute(self, tasks: Sequence[Task], done: dict[Share, list[Outcome]]) -> list[Loss]:
        """Computes the shares that `done` lacks, adds them to it, and returns any losses."""
        link = self._link
        shares = [share for share in self._placement.shares if share not in done]

        async def of_share(share: Share) -> list[Outcome]:
            member, key, part = share.member, share.key, share.part
            pending: list[Future] = []
            outcomes = []
            async with link.channel(member, key) as channel:
                for scalars, offset in tasks:
                    if len(pending) == _AHEAD:
                        outcomes.append(await pending.pop(0))
                    piece = scalars[max(part.start - offset, 0) : max(part.stop - offset, 0)]
                    start = max(offset - part.start, 0) if len(piece) else 0
                    ticket = await channel.deliver(piece)
                    pending.append(link.submit(member, worker.compute, key, ticket, start))
                return outcomes + [await future for future in pending]

        async def compute(member: Member) -> None:
            for share in shares:
                if share.member == member:
                    done[share] = await of_share(share)

        return link.on_each("Computing on the cluster", {s.member for s in shares}, compute)


def _sum(parts: list[Point]) -> Point:
    """The sum of the workers' points. Each must be in the group, even if there is only one."""
    total = Point(parts[0].curve, None, None)
    for index, part in enumerate(parts):
        try:
            total += part
        except InputError:
            raise DeviceError(
                f"the worker of range {index} gave a point outside the group"
            ) from None
    return total


def _on_the_cpu(points: Points, threads: int | None) -> LocalRunner:
    options = Options.of(backend=_native.REFERENCE_BACKEND, threads=threads, precompute=False)
    return LocalRunner(points._bases, options)
