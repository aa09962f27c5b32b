"""Every reason for which a request gets no proof, and its reply."""

from collections.abc import Mapping
from typing import NamedTuple

from starlette.requests import Request
from starlette.responses import JSONResponse

from ..errors import printable
from .limits import RETRY_AFTER


class Reason(NamedTuple):
    """What the specification says of a refusal's name."""

    status: int
    meaning: str


REASONS = {
    "unauthorized": Reason(401, "The token is missing or wrong."),
    "foreign_host": Reason(403, "The server is local, and `Host` names another machine."),
    "foreign_origin": Reason(403, "The server is local, and a page of another site asked."),
    "unknown_key": Reason(404, "The server has no key of that name."),
    "unknown_route": Reason(404, "The server has no such path."),
    "wrong_method": Reason(405, "The path does not take that method."),
    "too_slow": Reason(408, "The body came too slowly."),
    "too_long": Reason(413, "The body is longer than a witness of the key."),
    "bad_witness": Reason(422, "The body is no witness of the key, or does not satisfy it."),
    "client_gone": Reason(499, "The client left, so only the log and the metrics have this."),
    "queue_full": Reason(503, "The key's queue is full."),
    "no_device": Reason(503, "The devices have failed, and those left cannot make the proof."),
    "out_of_memory": Reason(503, "The server's machine has no memory for the proof."),
    "stopping": Reason(503, "The server is stopping."),
}

_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": str(RETRY_AFTER)}}


class Refusal(Exception):
    """Ends a request. `name` is one of REASONS, and `cause` is for people."""

    def __init__(self, name: str, cause: str, headers: Mapping[str, str] | None = None) -> None:
        super().__init__(name)
        self._name = name
        self._cause = printable(cause)
        self._headers = dict(headers or {})

    def reply(self, request: Request) -> JSONResponse:
        """The JSON reply. The name is left with the request, for the log and the metrics."""
        request.state.error = self._name
        status = REASONS[self._name].status
        body = {"error": self._name, "cause": self._cause}
        return JSONResponse(body, status, _HEADERS.get(status, {}) | self._headers)
