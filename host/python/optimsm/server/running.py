"""Runs the application on uvicorn, until a signal comes."""

import asyncio
import signal
import socket
import ssl
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

import uvicorn
from starlette.types import ASGIApp

from .connections import Connection
from .log import logger
from .queue import Queue


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, queue: Queue, ready: Callable[[], None]) -> None:
        super().__init__(config)
        self._queue = queue
        self._ready = ready

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self._ready()

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """uvicorn's own would abandon the proofs at a second signal, with the cards at work."""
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
        ws="none",
        lifespan="off",
        log_config=None,
        access_log=False,
        proxy_headers=False,
        server_header=False,
        ssl_context_factory=(lambda *_: tls) if tls else None,
    )
    _Server(config, queue, ready).run([listener])
