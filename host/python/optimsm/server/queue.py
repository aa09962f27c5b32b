"""Which requests are taken, and in which order they are proved."""

import math
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import anyio

from .limits import PATIENCE
from .refusals import Refusal


@dataclass(eq=False)
class Place:
    """One request, from its headers to its proof."""

    key: str
    scope: anyio.CancelScope = field(default_factory=anyio.CancelScope)
    called: anyio.Event = field(default_factory=anyio.Event)


@dataclass
class _Line:
    """The places of one key."""

    waiting: set[Place] = field(default_factory=set)
    ready: deque[Place] = field(default_factory=deque)
    """Those of the waiting whose witness has arrived, the oldest first."""
    proving: set[Place] = field(default_factory=set)


class Queue:
    """Lets `parallel` proofs be under way, and `length` more requests wait for each key.

    Each key has a line of its own, so that a flood for one shuts out no other. The next proof is
    for the key with the fewest under way, so that a key whose proofs are slow takes no more slots.
    """

    def __init__(self, keys: Iterable[str], length: int, parallel: int) -> None:
        self._lines = {key: _Line() for key in keys}  # the key that was called last comes last
        self.capacity = len(self._lines) * (length + parallel)
        self._length = length
        self._idle = parallel
        self._is_open = True

    def waiting(self, key: str) -> int:
        """The requests that are sending their witness, or have sent it."""
        return len(self._lines[key].waiting)

    def proving(self, key: str) -> int:
        """The proofs under way."""
        return len(self._lines[key].proving)

    @contextmanager
    def place(self, key: str) -> Iterator[Place]:
        """Takes a place, or refuses at once. What runs inside is cancelled when `stop` says."""
        line = self._lines[key]
        if self._is_open:
            if len(line.waiting) >= self._length + self._idle:
                raise Refusal("queue_full", f"the queue of the key {key} is full")
            line.waiting.add(place := Place(key))
            try:
                with place.scope:
                    yield place
                    return
            finally:
                self._leave(place)
        raise Refusal("stopping", "the server is stopping")

    async def turn(self, place: Place) -> None:
        """Waits until the place's proof may begin. Its turn ends with the place."""
        self._lines[place.key].ready.append(place)
        self._call_next()
        await place.called.wait()

    def stop(self) -> None:
        """Takes no more requests, and drops those whose proof does not begin soon.

        A second call cancels the proofs under way too.
        """
        for line in self._lines.values():
            if self._is_open:
                for place in line.waiting:
                    place.scope.deadline = anyio.current_time() + PATIENCE
            else:
                for place in line.waiting | line.proving:
                    place.scope.cancel()
        self._is_open = False

    def _leave(self, place: Place) -> None:
        line = self._lines[place.key]
        line.waiting.discard(place)
        if place in line.ready:
            line.ready.remove(place)
        if place in line.proving:
            line.proving.remove(place)
            self._idle += 1
            self._call_next()

    def _call_next(self) -> None:
        ready = [key for key, line in self._lines.items() if line.ready]
        if not ready or not self._idle:
            return
        key = min(ready, key=self.proving)
        line = self._lines[key] = self._lines.pop(key)
        place = line.ready.popleft()
        line.waiting.remove(place)
        line.proving.add(place)
        self._idle -= 1
        place.scope.deadline = math.inf
        place.called.set()
