"""Which addresses scalars may be sent to."""

from contextlib import suppress
from ipaddress import ip_address

from distributed.comm import parse_address, parse_host_port, unparse_address, unparse_host_port
from distributed.utils import ensure_ip

from ..errors import InputError

_PRIVATE_SCHEMES = ("tls", "wss", "inproc")
"""Schemes that encrypt, or stay within the process. Any other is taken to send in the clear."""


def private_route(address: str) -> str:
    """An address at which that worker is reached with TLS or on loopback. Raises if there is none.

    A name is replaced by the number that was judged, since it may resolve to another next time.
    """
    scheme, location = parse_address(address)
    if scheme in _PRIVATE_SCHEMES:
        return address
    with suppress(OSError, ValueError):
        host, port = parse_host_port(location)
        if ip_address(number := ensure_ip(host)).is_loopback:
            return str(unparse_address(scheme, unparse_host_port(number, port)))
    raise InputError(
        f"worker {address} is not on loopback, and its scalars would travel unencrypted: run it "
        "with TLS, or pass --allow-unencrypted (allow_unencrypted=True in Python)"
    )
