"""Who the workers are and how they fare, by what the scheduler says of them."""

import time
from dataclasses import dataclass
from typing import Any

PAUSE_SECONDS = 5.0
"""How long a pause is waited out. Dask resumes a worker as soon as its memory allows."""

SILENCE_SECONDS = 15.0
"""How long a worker may send no heartbeat. Dask itself waits five minutes before it drops one."""

PAUSED = "Dask has paused it, as it is short of memory"


@dataclass(frozen=True, order=True)
class Member:
    """One life of a worker. A restart may keep the address, but takes a new directory."""

    address: str
    directory: str


class Roll:
    """Each worker's status and last heartbeat, and how long they have stood by the local clock."""

    def __init__(self) -> None:
        self._status: dict[Member, tuple[str, float]] = {}
        self._heartbeat: dict[Member, tuple[float, float]] = {}

    def update(self, workers: dict[str, dict[str, Any]]) -> None:
        """Takes the scheduler's report, and notes since when each value has stood."""
        now = time.monotonic()
        listed = {Member(address, w["local_directory"]): w for address, w in workers.items()}

        def dated(known: dict[Member, tuple[Any, float]], key: str) -> dict[Member, Any]:
            fresh = {member: (facts[key], now) for member, facts in listed.items()}
            return fresh | {m: old for m, old in known.items() if old[0] == fresh.get(m, [None])[0]}

        self._status = dated(self._status, "status")
        self._heartbeat = dated(self._heartbeat, "last_seen")

    def members(self) -> list[Member]:
        """The workers that the scheduler last listed, in the order of their addresses."""
        return sorted(self._status)

    def is_ready(self, member: Member) -> bool:
        """Whether the worker would start a task now."""
        return self.trouble(member) is None and self._status[member][0] == "running"

    def trouble(self, member: Member) -> str | None:
        """The reason not to wait for a worker any longer, or None if there is no such reason."""
        if member not in self._status:
            return "it has left the cluster"
        status, since = self._status[member]
        now = time.monotonic()
        if now - self._heartbeat[member][1] > SILENCE_SECONDS:
            return "it has fallen silent"
        if status == "paused":
            return PAUSED if now - since > PAUSE_SECONDS else None
        return None if status in ("init", "running") else "it is being retired"

    def forgive_pause(self, member: Member) -> None:
        """Gives a paused worker another PAUSE_SECONDS from now."""
        self._status[member] = (self._status[member][0], time.monotonic())
