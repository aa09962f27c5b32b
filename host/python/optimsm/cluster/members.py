"""Who the workers are and how they fare, by what the scheduler says of them."""

import time
from dataclasses import dataclass
from typing import Any

PAUSE_SECONDS = 5.0
"""Dask resumes a worker as soon as its memory allows, so a short pause is waited out."""

SILENCE_SECONDS = 15.0
"""Without a heartbeat. Dask itself waits five minutes before it drops a worker."""

PAUSED = "Dask has paused it, as it is short of memory"


@dataclass(frozen=True, order=True)
class Member:
    """One life of a worker. A restart may keep the address, but takes a new directory."""

    address: str
    directory: str


class Roll:
    """Every duration here is by this machine's clock."""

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
        """All that the scheduler has, in the order of their addresses."""
        return sorted(self._status)

    def is_ready(self, member: Member) -> bool:
        """Whether it would start a task now."""
        return self.trouble(member) is None and self._status[member][0] == "running"

    def trouble(self, member: Member) -> str | None:
        """Why it is not worth waiting for, if it is not."""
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
        """Counts a pause from now on."""
        self._status[member] = (self._status[member][0], time.monotonic())
