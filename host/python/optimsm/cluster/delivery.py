"""The scalars' way from the client to a task, over a connection of their own.

Dask may relay its data and a task's arguments through the scheduler, log them, copy them to other
workers and spill them. So a task is given only a ticket, for scalars that wait in its process. They
wait no longer than the connection lasts, which ends with the call, or with the client's process.
"""

import uuid
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
from distributed import Worker
from distributed.comm import Comm, CommClosedError, connect
from distributed.protocol import dumps, to_serialize

from ..curves import Curve
from ..errors import DeviceError
from ..scalars import LIMB_BYTES, Scalars, as_scalars
from .residents import Key, residents_of

_OPERATION = "optimsm_scalars"

_UNCOMPRESSED = {"compression": None}
"""Turns compression off, since a compressed length would tell of the scalars even through TLS."""

_WAITING: dict[str, memoryview] = {}
"""The scalars that wait in a worker's process, by ticket. Whoever removes an entry wipes it."""


@dataclass(frozen=True)
class Channel:
    """The client's end of a connection."""

    _comm: Comm

    async def deliver(self, scalars: Scalars) -> str:
        """Sends scalars to the worker, and returns the ticket under which they wait there."""
        # A worker within this process gets this very view, and must not wipe the caller's memory.
        message = {"limbs": to_serialize(scalars._limbs.toreadonly()), "padding": ""}
        # Dask reads a message into one buffer. Limbs that are aligned there need no copy.
        length = sum(map(len, dumps(message, context=_UNCOMPRESSED)))
        await self._comm.write(message | {"padding": " " * (-length % LIMB_BYTES)})
        return str(await self._comm.read())


@asynccontextmanager
async def channel_to(address: str, key: Key, security: dict[str, Any]) -> AsyncIterator[Channel]:
    """Opens a channel to a worker. Raises DeviceError unless that worker has the table `key`."""
    comm = await connect(address, handshake_overrides=_UNCOMPRESSED, **security)
    try:
        await comm.write({"op": _OPERATION, "key": tuple(key)})
        if await comm.read() is not True:
            raise DeviceError("it no longer has its table")
        yield Channel(comm)
    finally:
        comm.abort()  # `close` would wait for a frozen worker to read


def accept_channels(worker: Worker) -> None:
    """Lets clients deliver scalars for the worker's tables, on the port that it already has."""
    residents = residents_of(worker)

    async def receive(comm: Comm, key: tuple[str, int]) -> None:
        if Key(*key) in residents.held():
            with suppress(CommClosedError):
                await _receive_until_closed(comm)

    worker.handlers[_OPERATION] = receive


async def _receive_until_closed(comm: Comm) -> None:
    tickets = []
    try:
        await comm.write(True)
        while True:
            tickets.append(ticket := uuid.uuid4().hex)
            _WAITING[ticket] = (await comm.read())["limbs"]
            await comm.write(ticket)
    finally:
        for ticket in tickets:
            if (limbs := _WAITING.pop(ticket, None)) is not None:
                _wipe(limbs)


@contextmanager
def collected(ticket: str, curve: Curve) -> Iterator[Scalars]:
    """Yields the scalars that wait under a ticket, and wipes them afterwards."""
    if (limbs := _WAITING.pop(ticket, None)) is None:
        raise DeviceError("the connection that brought its scalars has closed")
    try:
        yield as_scalars(Scalars(limbs, curve.scalar_limbs * LIMB_BYTES, curve.name), curve)
    finally:
        _wipe(limbs)


def _wipe(limbs: memoryview) -> None:
    """Zeroes the limbs, unless they are read-only: the caller's own memory, or a WebSocket's."""
    if not limbs.readonly:
        np.asarray(limbs).fill(0)
