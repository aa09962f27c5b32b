"""Clients that are slow or leave, and stopping the server while it has some."""

import select
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from functools import partial
from resource import RLIMIT_NOFILE, getrlimit, setrlimit

import pytest

from reference import CURVES
from serving import DEADLINE, Circuit, Reply, proofs_of, served
from waiting import eventually

pytestmark = pytest.mark.usefixtures("verifies")


def is_answered(connection, seconds):
    return bool(select.select([connection.sock], [], [], seconds)[0])


def test_no_slow_client_stays_for_long(login):
    with (
        served(login, "--queue", 1, "--parallel", 1) as server,
        closing(server.connect()) as silent,
        closing(server.connect()) as in_its_headers,
        server.begun(login, sent=100) as stalled,
        server.begun(login) as trickling,
    ):
        in_its_headers.send(b"POST /keys/login/proofs HTTP/1.1\r\nHo")
        eventually(lambda: server.metric("queue_waiting") == 2)
        assert server.prove(login).outcome == (503, "queue_full")
        for byte in login.wtns[:DEADLINE]:
            if is_answered(trickling, 1):
                break
            trickling.send(bytes([byte]))
        assert Reply.of(trickling).outcome == Reply.of(stalled).outcome == (408, "too_slow")
        assert silent.sock.recv(1) == in_its_headers.sock.recv(1) == b""
        assert login.is_proved_by(server.prove(login))


def test_a_steady_client_gets_its_proof_or_its_refusal_however_long_it_sends(tmp_path):
    circuit = Circuit(tmp_path, "wide", CURVES["bn254"], unused=100_000)

    def in_twelve_seconds():
        for start in range(0, len(circuit.wtns), 1 << 15):
            time.sleep(0.125)
            yield circuit.wtns[start : start + (1 << 15)]

    with served(circuit) as server, ThreadPoolExecutor(2) as clients:
        proved, refused = clients.map(
            lambda name: server.ask(proofs_of(name), in_twelve_seconds()), ["wide", "nobody"]
        )
    assert circuit.is_proved_by(proved) and refused.outcome == (404, "unknown_key")


def test_a_client_that_reads_no_reply_is_disconnected(login, tmp_path):
    with served(login, listen=f"unix:{tmp_path}/socket") as server:
        idle = server.descriptors
        with closing(server.connect()) as connection:
            connection.send(b"GET /openapi.json HTTP/1.1\r\nHost: localhost\r\n\r\n" * 1000)
            eventually(lambda: "200" in server.log)
            eventually(lambda: server.descriptors == idle)
        assert server.log.count('" 200') < 1000


def test_a_client_that_leaves_in_its_body_frees_its_place(login):
    with served(login, "--queue", 1) as server:
        with server.begun(login, sent=100):
            eventually(lambda: server.metric("queue_waiting") == 1)
        eventually(lambda: "499 client_gone" in server.log)
        assert server.metric("queue_waiting") == 0
        assert login.is_proved_by(server.prove(login))


def test_clients_beyond_the_connections_that_it_holds_wait_their_turn(login):
    """The server starts with too low a limit on open files, and has to raise it."""
    few_files = partial(setrlimit, RLIMIT_NOFILE, (64, getrlimit(RLIMIT_NOFILE)[1]))
    with (
        served(login, "--queue", 1, "--parallel", 1, preexec_fn=few_files) as server,
        ExitStack() as stack,
    ):
        idle = server.descriptors
        held = [stack.enter_context(closing(server.connect())) for _ in range(2 + 512)]
        with server.begun(login, sent=None) as last:
            eventually(lambda: server.descriptors == idle + len(held))
            assert not is_answered(last, 0.5)
            held[0].close()
            assert login.is_proved_by(Reply.of(last))


@pytest.fixture
def slow(login):
    """A server whose proofs take seconds, one at a time."""
    with served(login, "--parallel", 1, "--window", 16, backend="sim") as server:
        yield server


@pytest.mark.parametrize("more", [b"", b"\r\n"])
def test_the_proof_of_a_client_that_leaves_is_cancelled(slow, login, more):
    with slow.begun(login, sent=None) as first:
        eventually(lambda: slow.metric("proofs_under_way") == 1)
        first.send(more)
        with slow.begun(login, sent=None):
            eventually(lambda: slow.metric("queue_waiting") == 1)
        eventually(lambda: slow.metric("queue_waiting") == 0)
    eventually(lambda: slow.metric("requests_total", error="client_gone") == 2)
    assert slow.metric("proofs_under_way") == slow.metric("stage_seconds_count") == 0
    assert login.is_proved_by(slow.prove(login))


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_finishes_the_proof_under_way(slow, login, how):
    with closing(slow.connect()), slow.begun(login, sent=None) as connection:
        eventually(lambda: slow.metric("proofs_under_way") == 1)
        assert slow.stop(how) == 0
        assert login.is_proved_by(Reply.of(connection))
    assert slow.log.index("stopping after") < slow.log.index('/proofs" 200')


def test_a_second_signal_cancels_the_proof_under_way(slow, login):
    with slow.begun(login, sent=None) as proving, slow.begun(login, sent=100) as sending:
        eventually(lambda: slow.metric("proofs_under_way") == slow.metric("queue_waiting") == 1)
        slow.process.terminate()
        eventually(lambda: "stopping after" in slow.log)
        assert slow.stop() == 0
        assert Reply.of(proving).outcome == Reply.of(sending).outcome == (503, "stopping")
