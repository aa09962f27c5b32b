"""The tables in a worker's process.

They are not Dask's data. Dask would try to spill them, and to move them off a retiring worker, and
a table on a device can do neither. So it is for the client to free them, or for the scheduler if
the client dies.
"""

import threading
from collections import deque
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from distributed import SchedulerPlugin
from distributed.protocol.pickle import dumps

from ..runner import LocalRunner

_REMEMBERED = 4096


class Key(NamedTuple):
    """Names the table of one range of an engine's points. Without `serial`, it names them all."""

    engine: str
    serial: int | None = None


class Resident(NamedTuple):
    """A range with its table, of which `host_bytes` are in this process's own memory."""

    runner: LocalRunner
    host_bytes: int


class Residents:
    """The tables that one worker holds, for all its clients."""

    def __init__(self) -> None:
        self.turn = threading.Lock()
        """One task uses all of a worker's devices or threads, so tasks take turns."""
        self._lock = threading.Lock()
        self._held: dict[Key, Resident] = {}
        self._freed: deque[Key] = deque(maxlen=_REMEMBERED)

    def add(self, key: Key, resident: Resident) -> None:
        """Keeps a table, unless its key was freed while it was being built."""
        with self._lock:
            if key not in self._freed and Key(key.engine) not in self._freed:
                self._held[key] = resident

    def free(self, keys: list[Key]) -> None:
        """Drops the tables that the keys name. A task that is using one keeps it until it ends."""
        with self._lock:
            self._freed.extend(keys)
            self._held = {
                key: resident
                for key, resident in self._held.items()
                if key not in keys and Key(key.engine) not in keys
            }

    def held(self) -> dict[Key, Resident]:
        """A copy of the worker's present tables, by key."""
        with self._lock:
            return dict(self._held)


_OF_WORKERS: WeakKeyDictionary[object, Residents] = WeakKeyDictionary()


def residents_of(worker: object) -> Residents:
    """The tables of one worker, which may share its process with others."""
    return _OF_WORKERS.setdefault(worker, Residents())


def free(keys: list[Key], dask_worker: object) -> None:
    """Drops tables on a worker. It is called through `Client.run`, which a pause does not stop."""
    residents_of(dask_worker).free(keys)


def is_busy(dask_worker: object) -> bool:
    """Whether the worker is building a table or computing. It is called through `Client.run`."""
    return residents_of(dask_worker).turn.locked()


class Sweeper(SchedulerPlugin):  # type: ignore[misc]
    """Runs in the scheduler, and frees an engine's tables if its client goes without closing it."""

    def __init__(self, engine: str, client: str) -> None:
        self.name = engine
        self._client = client

    def remove_client(self, scheduler: Any, client: str) -> None:
        """Frees the tables on every worker if the client that has gone is the engine's.

        Dask calls this for every client that disconnects.
        """
        if client == self._client:
            scheduler.remove_plugin(self.name)
            message = {"op": "run", "function": dumps(free), "args": dumps(([Key(self.name)],))}
            scheduler.loop.add_callback(scheduler.broadcast, msg=message, on_error="ignore")
