"""Where the server listens."""

import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from ipaddress import ip_address
from pathlib import Path
from socket import SOMAXCONN
from typing import Any, TypeAlias
from urllib.parse import urlsplit

from ..errors import InputError
from .limits import PATIENCE

_OWNER_AND_GROUP = 0o660


@dataclass(frozen=True)
class TcpAddress:
    """A host as it was given, and the one address that it resolved to."""

    host: str
    family: socket.AddressFamily
    resolved: tuple[Any, ...]

    @property
    def is_local(self) -> bool:
        """Whether only this machine can connect."""
        return ip_address(self.resolved[0]).is_loopback

    @contextmanager
    def listening(self) -> Iterator[socket.socket]:
        """A socket whose connections end soon after their peer's machine has vanished."""
        with _explained(f"{self.host}:{self.resolved[1]}"):
            listener = socket.create_server(self.resolved, family=self.family, backlog=SOMAXCONN)
        with listener:
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, True)
            for option, value in (
                (socket.TCP_KEEPIDLE, PATIENCE),
                (socket.TCP_KEEPINTVL, 1),
                (socket.TCP_KEEPCNT, PATIENCE),
                (socket.TCP_NODELAY, True),  # a reply's headers and body are written apart
            ):
                listener.setsockopt(socket.IPPROTO_TCP, option, value)
            yield listener

    def url(self, listener: socket.socket, scheme: str) -> str:
        """The server's URL, with the port that the system chose if it was given as 0."""
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{scheme}://{host}:{listener.getsockname()[1]}"


@dataclass(frozen=True)
class UnixAddress:
    """The path of a Unix socket."""

    path: Path
    host = "localhost"
    is_local = True

    @contextmanager
    def listening(self) -> Iterator[socket.socket]:
        """A socket for this user and group. It replaces only one that a dead server has left."""
        with ExitStack() as stack:
            listener = stack.enter_context(socket.socket(socket.AF_UNIX))
            with _explained(f"unix:{self.path}"):
                if self._is_abandoned():
                    self.path.unlink()
                listener.bind(str(self.path))
                stack.callback(self._remove_if_abandoned, listener)
                self.path.chmod(_OWNER_AND_GROUP)
                listener.listen(SOMAXCONN)
            yield listener

    def url(self, _listener: socket.socket, _scheme: str) -> str:
        """The socket's address, as `--listen` takes it."""
        return f"unix:{self.path}"

    def _is_abandoned(self) -> bool:
        with socket.socket(socket.AF_UNIX) as probe, suppress(BlockingIOError, FileNotFoundError):
            probe.setblocking(False)
            try:
                probe.connect(str(self.path))
            except ConnectionRefusedError:
                return self.path.is_socket()
        return False

    def _remove_if_abandoned(self, listener: socket.socket) -> None:
        """Closes the socket and removes its file, unless a successor listens there by now."""
        listener.close()
        with suppress(OSError):
            if self._is_abandoned():
                self.path.unlink()


Address: TypeAlias = TcpAddress | UnixAddress


def parse_address(text: str) -> Address:
    """The value of `--listen`. A name is resolved once, so the address judged is the one bound."""
    if text.startswith("unix:") and (path := text.removeprefix("unix:")):
        return UnixAddress(Path(path))
    with suppress(ValueError):
        parts = urlsplit(f"//{text}")
        if parts.hostname and parts.port is not None and parts.netloc == text and "@" not in text:
            with _explained(text):
                found = socket.getaddrinfo(parts.hostname, parts.port, type=socket.SOCK_STREAM)
            family, *_, resolved = found[0]
            return TcpAddress(parts.hostname, family, resolved)
    raise InputError(
        f"--listen takes HOST:PORT or unix:PATH, such as 127.0.0.1:8080 or [::1]:8080, not {text!r}"
    )


@contextmanager
def _explained(address: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{address}: cannot listen there: {error.strerror or error}") from None
