"""Runs the application on uvicorn, until a signal comes."""

import asyncio
import resource
import signal
import socket
import ssl
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial

import anyio
import uvicorn
from starlette.types import ASGIApp

from .accepting import Entrance
from .connections import Connection
from .limits import PATIENCE, SPARE_CONNECTIONS
from .log import logger
from .queue import Queue


class _Server(uvicorn.Server):
    def __init__(
        self, config: uvicorn.Config, queue: Queue, entrance: Entrance, ready: Callable[[], None]
    ) -> None:
        super().__init__(config)
        self._queue = queue
        self._entrance = entrance
        self._ready = ready

    async def main_loop(self) -> None:
        self._ready()
        async with anyio.create_task_group() as tasks:
            factory = partial(Connection, self.config, self.server_state, app_state={})
            tasks.start_soon(self._entrance.accept, factory)
            await super().main_loop()
            tasks.cancel_scope.cancel()
        self._entrance.listener.close()

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Makes signals stop the queue. uvicorn's handlers would abandon cards at work."""
        loop = asyncio.get_running_loop()
        with ExitStack() as restore:
            for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
                if signal.getsignal(number) != signal.SIG_IGN:
                    before = signal.signal(number, lambda *_: loop.call_soon_threadsafe(self._stop))
                    restore.callback(signal.signal, number, before)
            yield

    def _stop(self) -> None:
        if self.should_exit:
            logger.info("stopping now: the proofs under way are cancelled")
        else:
            logger.info("stopping after the proofs under way; another signal cancels them")
        self.should_exit = True
        self._queue.stop()


def run(
    app: ASGIApp,
    queue: Queue,
    listener: socket.socket,
    tls: ssl.SSLContext | None,
    ready: Callable[[], None],
) -> None:
    """Calls `ready` once it serves, and returns when no request or proof is left."""
    config = uvicorn.Config(
        app,
        loop="asyncio",
        http=Connection,
        timeout_keep_alive=PATIENCE,
        ws="none",
        lifespan="off",
        log_config=None,
        access_log=False,
        proxy_headers=False,
        server_header=False,
    )
    entrance = Entrance(listener, tls, queue.capacity + SPARE_CONNECTIONS)
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    _Server(config, queue, entrance, ready).run(sockets=[])
