"""The guard's verdict on each kind of address. Nothing is looked up or connected to."""

import socket

import pytest

from optimsm import InputError
from optimsm.cluster.guard import private_route

NAMES = {"near": "127.0.1.1", "localhost.example": "192.0.2.1", "127.0.0.1.example": "192.0.2.1"}


@pytest.fixture(autouse=True)
def resolver(monkeypatch):
    resolve = socket.getaddrinfo

    def from_names(host, *arguments):
        return resolve(NAMES.get(host, host), *arguments, flags=socket.AI_NUMERICHOST)

    monkeypatch.setattr(socket, "getaddrinfo", from_names)


@pytest.mark.parametrize(
    "address",
    [
        "tcp://127.0.0.1:1",
        "tcp://127.255.3.4:1",
        "tcp://[::1]:1",
        "ws://127.0.0.1:1",
        "ucx://127.0.0.1:1",
        "inproc://192.0.2.1/7/1",
        "tls://192.0.2.1:1",
        "wss://unknown.example:1",
    ],
)
def test_loopback_and_tls_pass(address):
    assert private_route(address) == address


@pytest.mark.parametrize(
    ("host", "number"), [("near", "127.0.1.1"), ("[::ffff:127.0.0.1]", "127.0.0.1")]
)
def test_the_connection_goes_to_the_number_that_was_judged(host, number):
    assert private_route(f"tcp://{host}:1") == f"tcp://{number}:1"


@pytest.mark.parametrize(
    "address",
    [
        "tcp://192.0.2.1:1",
        "tcp://[2001:db8::1]:1",
        "tcp://[::ffff:192.0.2.1]:1",
        "tcp://localhost.example:1",
        "tcp://127.0.0.1.example:1",
        "tcp://unknown.example:1",
        "ws://192.0.2.1:1",
        "ucx://192.0.2.1:1",
        "novel://192.0.2.1:1",
        "novel://no/port",
    ],
)
def test_everything_else_is_refused(address):
    with pytest.raises(InputError, match="unencrypted") as caught:
        private_route(address)
    assert address in str(caught.value)
