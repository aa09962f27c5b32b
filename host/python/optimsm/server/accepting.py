"""Accepting connections, but no more than memory allows. asyncio's own server has no such limit."""

import asyncio
import socket
import ssl
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

import anyio

from .connections import Connection
from .limits import PATIENCE, RETRY_AFTER
from .log import logger


@dataclass(frozen=True)
class Entrance:
    """While `most` connections are open, further clients wait in the listener's backlog."""

    listener: socket.socket
    tls: ssl.SSLContext | None
    most: int

    async def accept(self, factory: Callable[[], Connection]) -> None:
        """Runs until it is cancelled, which leaves the established connections open."""
        room = anyio.Semaphore(self.most)

        async def attend(accepted: socket.socket) -> None:
            with suppress(OSError):  # the handshake failed
                await (await self._established(accepted, factory)).lost.wait()
            room.release()

        self.listener.setblocking(False)
        async with anyio.create_task_group() as tasks:
            while True:
                await room.acquire()
                tasks.start_soon(attend, await self._next())

    async def _next(self) -> socket.socket:
        while True:
            try:
                return (await asyncio.get_running_loop().sock_accept(self.listener))[0]
            except OSError as error:
                logger.error(f"cannot accept a connection: {error.strerror}")
                await anyio.sleep(RETRY_AFTER)

    async def _established(
        self, accepted: socket.socket, factory: Callable[[], Connection]
    ) -> Connection:
        patience = PATIENCE if self.tls else None
        _, connection = await asyncio.get_running_loop().connect_accepted_socket(
            factory,
            accepted,
            ssl=self.tls,
            ssl_handshake_timeout=patience,
            ssl_shutdown_timeout=patience,
        )
        return connection
