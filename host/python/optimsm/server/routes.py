"""The server's requests and replies."""

import time

from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, HTTPExceptionHandler

from .access import OPEN_PATH, Access
from .address import Address
from .connections import Lingering
from .keys import Key
from .metrics import Metrics
from .queue import Queue
from .records import Recording
from .refusals import Refusal
from .specification import specification
from .uploads import while_connected


class _Endpoints:
    def __init__(self, keys: dict[str, Key], queue: Queue, metrics: Metrics) -> None:
        self._keys = keys
        self._queue = queue
        self._metrics = metrics

    async def proofs(self, request: Request) -> Response:
        if (key := self._keys.get(request.path_params["name"])) is None:
            raise Refusal("unknown_key", "there is no key of that name: GET /keys lists them")
        request.state.key = key.name
        key.inbox.check_length(int(request.headers.get("content-length", 0)))
        key.require_device()
        with self._queue.place(key.name) as place:
            async with key.inbox.received(request) as wtns:
                with while_connected(request):
                    arrived = time.monotonic()
                    await self._queue.turn(place)
                    waited = time.monotonic() - arrived
                    made = await key.prove(wtns)
        self._metrics.count_proof(key.name, waited, made.stages)
        return JSONResponse({"proof": made.proof, "public": made.public})

    async def keys(self, _request: Request) -> Response:
        return JSONResponse({"keys": [key.described() for key in self._keys.values()]})

    async def health(self, _request: Request) -> Response:
        if not all(key.can_prove for key in self._keys.values()):
            raise Refusal("no_device", "the devices of a key have failed: the log has the cause")
        is_degraded = any(key.failures for key in self._keys.values())
        return JSONResponse({"status": "degraded" if is_degraded else "ok"})

    async def metrics(self, _request: Request) -> Response:
        return Response(generate_latest(self._metrics.registry), media_type=CONTENT_TYPE_LATEST)


def _refusing(name: str, cause: str) -> HTTPExceptionHandler:
    """A handler of another library's exception."""

    async def reply(request: Request, error: Exception) -> Response:
        return Refusal(name, cause, getattr(error, "headers", None)).reply(request)

    return reply


async def _refuse(request: Request, refusal: Exception) -> Response:
    assert isinstance(refusal, Refusal)
    return refusal.reply(request)


def application(keys: dict[str, Key], queue: Queue, address: Address, token: str | None) -> ASGIApp:
    """The whole of the server that is above HTTP."""
    metrics = Metrics(keys, queue)
    endpoints = _Endpoints(keys, queue, metrics)
    document = specification(list(keys), needs_token=token is not None)

    async def openapi(_request: Request) -> Response:
        return JSONResponse(document)

    app = Starlette(
        routes=[
            Route("/keys/{name}/proofs", endpoints.proofs, methods=["POST"]),
            Route("/keys", endpoints.keys),
            Route(OPEN_PATH, endpoints.health),
            Route("/metrics", endpoints.metrics),
            Route("/openapi.json", openapi),
        ],
        exception_handlers={
            Refusal: _refuse,
            404: _refusing("unknown_route", "there is no such path: GET /openapi.json lists them"),
            405: _refusing("wrong_method", "this path takes only the methods that Allow lists"),
            ClientDisconnect: _refusing("client_gone", "the client has left"),
            MemoryError: _refusing("out_of_memory", "the server is out of memory"),
        },
    )
    app.router.redirect_slashes = False
    longest = max(key.inbox.size for key in keys.values())
    return Lingering(Recording(Access(app, address, token), metrics), longest)
