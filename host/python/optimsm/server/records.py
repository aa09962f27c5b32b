"""Each request's line of the log, and its count."""

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from . import log
from .metrics import Metrics


class Recording:
    """Middleware that records a request as its reply begins."""

    def __init__(self, app: ASGIApp, metrics: Metrics) -> None:
        self._app = app
        self._metrics = metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def recording(message: Message) -> None:
            if message["type"] == "http.response.start":
                self._record(scope, message["status"])
            await send(message)

        await self._app(scope, receive, recording)

    def _record(self, scope: Scope, status: int) -> None:
        key, error = (scope["state"].get(name, "") for name in ("key", "error"))
        route = scope["route"].path if "route" in scope else ""
        self._metrics.requests.labels(route, key, status, error).inc()
        log.request(scope["client"], f"{scope['method']} {scope['path']}", status, error)
