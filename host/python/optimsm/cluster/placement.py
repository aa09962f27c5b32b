"""Which worker holds which range of an engine's points, and the way there after a loss."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from typing import Any

from ..arguments import thread_count
from ..errors import InputError
from ..formats.point_file import PointFile
from ..options import Options
from ..points import Points
from ..stats import Layout, Worker
from . import worker
from .link import Link, Loss
from .members import Member
from .residents import Key
from .shares import Capability, fill, gaps_between

_LEAST_TIMED = 2**12
"""Fewer points than this take less time than measuring the workers would."""


@dataclass(frozen=True)
class Share:
    """A range whose table a worker has."""

    key: Key
    part: range
    member: Member
    facts: Worker


class Placement:
    """The workers' shares of one engine. A lost table cannot move, so it is built again."""

    def __init__(self, link: Link, points: Points | PointFile, options: Options) -> None:
        self._link = link
        self._points = points
        self._options = options
        if isinstance(points, Points):
            self.curve, self.size, self._location = points.curve, len(points), points._location
        else:
            self.curve, self.size, self._location = points.curve.name, points.size, points.location
        self.shares: list[Share] = []
        self._serials = count()
        self._issued: dict[Key, Member] = {}
        self._capabilities: dict[Member, Capability] = {}

    @property
    def is_whole(self) -> bool:
        """Whether every point has a worker. An engine of no points needs one too, for its plan."""
        return bool(self.shares) and sum(len(share.part) for share in self.shares) == self.size

    @property
    def layout(self) -> Layout:
        """The backends, the plan and the workers. A worker is listed for each of its ranges."""
        workers = tuple(sorted((s.facts for s in self.shares), key=lambda facts: facts.first))
        backends = "+".join(sorted({each.backend for each in workers}))
        return Layout(backends, max(workers, key=lambda each: each.points).plan, workers)

    def mend(self, losses: list[Loss], warnings: list[str]) -> list[Loss]:
        """Gives the ranges that have no sound worker to others. Returns any new losses.

        If there is no other, the ranges stay where they are, since their worker may yet resume.
        """
        failed = {loss.member for loss in losses if loss.is_failure}
        self._keep([share for share in self.shares if share.member not in failed])
        ready = self._link.await_workers(losses)
        self._link.admit(ready)
        if unmeasured := self._survey(ready):
            return unmeasured
        self._keep([share for share in self.shares if not self._link.roll.trouble(share.member)])
        survivors = list(self.shares)
        try:
            return self._place(self._assign(ready), warnings)
        except InputError:
            if not survivors or self._options.memory is None:
                raise
        warnings.append("`memory` has no room for a second table, so every worker built a new one")
        self._keep([])
        return self._place(self._assign(ready), warnings)

    def _keep(self, shares: list[Share]) -> None:
        """Frees every other table, also any whose worker was lost while it built it."""
        self.shares = shares
        kept = {share.key: share.member for share in shares}
        unwanted = {key: member for key, member in self._issued.items() if key not in kept}
        self._link.free(unwanted.values(), list(unwanted))
        self._issued = kept

    def _survey(self, members: list[Member]) -> list[Loss]:
        async def survey(member: Member) -> None:
            self._capabilities[member] = await self._link.submit(
                member, worker.survey, self.curve, self._options, self.size >= _LEAST_TIMED
            )

        unknown = [member for member in members if member not in self._capabilities]
        return self._link.on_each("Measuring the workers", unknown, survey)

    def _assign(self, members: list[Member]) -> dict[Member, list[range]]:
        if self.size == 0 and not self.shares:
            return {members[0]: [range(0)]}
        gaps = gaps_between((share.part for share in self.shares), self.size)
        held = [sum(len(s.part) for s in self.shares if s.member == m) for m in members]
        parts = fill(gaps, held, [self._capabilities[member] for member in members])
        return {member: own for member, own in zip(members, parts, strict=True) if own}

    def _place(self, parts: dict[Member, list[range]], warnings: list[str]) -> list[Loss]:
        link, title = self._link, "Preparing the workers' tables"

        async def settle(
            member: Member, part: range, task: Callable[..., Any], *inputs: object
        ) -> None:
            key = Key(link.engine, next(self._serials))
            self._issued[key] = member
            assignment = worker.Assignment(key, part, self._options)
            if settled := await link.submit(member, task, assignment, *inputs):
                address, layout = member.address, settled.layout
                warnings.extend(f"worker {address}: {warning}" for warning in settled.warnings)
                was_read = task is worker.hold_from_file
                facts = Worker(
                    address, layout.backend, part.start, len(part), was_read, layout.plan
                )
                placed.append(Share(key, part, member, facts))

        async def read_there(member: Member) -> None:
            is_undecoded = isinstance(self._points, PointFile)
            for part in parts[member]:
                if digest := digests[part]:
                    await settle(
                        member, part, worker.hold_from_file, self._location, digest, is_undecoded
                    )

        async def send_there(member: Member) -> None:
            for part, points in unread[member]:
                await settle(member, part, worker.hold, await link.send(member, points))

        placed: list[Share] = []
        readers = parts if self._location else {}
        digests = {part: self._digest(part) for own in readers.values() for part in own}
        losses = link.on_each(title, readers, read_there)
        lost, read = {loss.member for loss in losses}, [share.part for share in placed]
        # Reading a range here also raises the very error that a local engine would.
        unread = {
            member: [(part, self.read(part)) for part in own if part not in read]
            for member, own in parts.items()
            if member not in lost
        }
        losses += link.on_each(title, unread, send_there)
        self.shares = [*self.shares, *placed]
        return losses

    def _digest(self, part: range) -> bytes | None:
        if isinstance(self._points, Points):
            return self.read(part)._digest()
        return self._points.digest(part)

    def read(self, part: range) -> Points:
        """The points of that range, decoded in this process and with no table."""
        if isinstance(self._points, Points):
            return self._points[part.start : part.stop]
        return self._points.read(thread_count(self._options.threads), part)
