"""Each request of the manual's table, and its reply."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

import optimsm
import trapdoor
from reference import CURVES
from serving import Circuit, Reply, proofs_of, served
from waiting import eventually

BN = CURVES["bn254"]

pytestmark = pytest.mark.usefixtures("verifies")


def test_snarkjs_verifies_the_proofs_of_two_keys(server, login, vote):
    with ThreadPoolExecutor(8) as clients:
        replies = list(clients.map(server.prove, [login, vote] * 8))
    assert login.is_proved_by(*replies[::2]) and vote.is_proved_by(*replies[1::2])
    assert len({reply.body for reply in replies}) == len(replies)


def test_real_keys_and_a_saved_one(vectors, verifies, tmp_path):
    bn, bls = (vectors / "groth16" / curve for curve in ("bn254", "bls12-381"))
    with optimsm.Groth16(bls / "circuit.zkey", "cpu") as prover:
        prover.save(tmp_path / "saved.v2.table")
    with served(bn / "circuit.zkey", tmp_path / "saved.v2.table") as server:
        for name, folder in {"circuit": bn, "saved.v2": bls}.items():
            made = server.ask(proofs_of(name), (folder / "witness.wtns").read_bytes()).json
            assert verifies(folder / "verification_key.json", made["proof"], made["public"])


def test_a_name_that_a_url_must_escape(tmp_path):
    circuit = Circuit(tmp_path, "Schlüssel #1 (50%)", BN)
    with served(circuit) as server:
        assert circuit.is_proved_by(server.prove(circuit))


def test_a_body_in_chunks_and_several_requests_on_one_connection(server, login):
    with closing(server.connect()) as connection:
        first, replies = connection.sock, []
        for body in ([login.wtns[:50], login.wtns[50:]], login.unsatisfied, login.wtns):
            connection.request("POST", proofs_of("login"), body)
            replies.append(Reply.of(connection))
        assert connection.sock is first
    assert replies[1].status == 422 and login.is_proved_by(*replies[::2])


@pytest.mark.parametrize(
    ("method", "path", "outcome"),
    [
        ("POST", "/keys/nobody/proofs", (404, "unknown_key")),
        ("POST", "/keys/login.zkey/proofs", (404, "unknown_key")),
        ("POST", "/keys/login/proofs/", (404, "unknown_route")),
        ("GET", "/", (404, "unknown_route")),
        ("PUT", "/keys/login/proofs", (405, "wrong_method")),
    ],
)
def test_what_the_server_does_not_have(server, login, method, path, outcome):
    reply = server.ask(path, login.wtns, method)
    assert reply.outcome == outcome and reply.json["cause"]


def test_a_body_that_is_announced_too_long_is_refused_before_it_is_sent(server, login):
    with server.begun(login, **{"Content-Length": len(login.wtns) + 1}) as connection:
        reply = Reply.of(connection)
    assert reply.outcome == (413, "too_long")
    assert f"has {len(login.wtns)} bytes" in reply.json["cause"]


def test_a_body_in_chunks_is_refused_at_its_first_byte_too_many(server, login):
    with server.begun(login, **{"Transfer-Encoding": "chunked"}) as connection:
        connection.send(b"%x\r\n%s!" % (1 << 40, login.wtns))
        assert Reply.of(connection).outcome == (413, "too_long")


@pytest.mark.parametrize("connection", ["close", "keep-alive"])
def test_a_client_that_reads_only_after_sending_gets_its_refusal(server, connection):
    reply = server.ask(proofs_of("login"), bytes(64 << 20), Connection=connection)
    assert reply.outcome == (413, "too_long")


def test_a_bad_witness_is_refused_with_its_cause(server, login, vote):
    causes = {
        b"": "not a wtns",
        b'{"a": 3}': "JSON",
        login.wtns[:-1]: "cut short",
        vote.wtns: "bls12-381",
        trapdoor.wtns(BN, login.values[:-1]): "41 values",
        trapdoor.wtns(BN, [2, *login.values[1:]]): "constant 1",
        login.unsatisfied: "does not satisfy",
    }
    for body, cause in causes.items():
        reply = server.ask(proofs_of("login"), body)
        assert reply.outcome == (422, "bad_witness") and cause in reply.json["cause"]
        assert str(login.zkey.parent) not in reply.json["cause"]


def test_a_key_sent_as_a_body_gets_no_advice_about_arguments(server, login):
    reply = server.ask(proofs_of("login"), login.zkey.read_bytes()[:100])
    assert reply.json == {"error": "bad_witness", "cause": "the body: is a zkey, and not a wtns"}


def test_a_body_is_never_taken_for_a_path(server, login, tmp_path):
    (tmp_path / "witness.wtns").write_bytes(login.wtns)
    assert server.ask(proofs_of("login"), bytes(tmp_path / "witness.wtns")).status == 422


def test_a_full_queue_refuses_only_its_own_keys_requests(login, vote):
    with (
        served(login, vote, "--queue", 1, "--parallel", 1) as server,
        server.begun(login) as first,
        server.begun(login),
    ):
        eventually(lambda: server.metric("queue_waiting", key="login") == 2)
        refused = server.prove(login)
        assert (refused.outcome, refused.headers["Retry-After"]) == ((503, "queue_full"), "1")
        assert vote.is_proved_by(server.prove(vote))
        first.send(login.wtns)
        assert login.is_proved_by(Reply.of(first), server.prove(login))


def test_the_keys_are_listed(server, login, vote):
    alike = {"backend": "cpu", "devices": 1, "failures": []}
    sizes = "name", "curve", "variables", "public", "domain", "witness_bytes"
    expected = [
        dict(zip(sizes, ("login", "bn254", 42, 1, 64, len(login.wtns)), strict=True)) | alike,
        dict(zip(sizes, ("vote", "bls12-381", 7, 2, 8, len(vote.wtns)), strict=True)) | alike,
    ]
    assert server.ask("/keys").json == {"keys": expected}
    assert server.announced["keys"] == expected


def test_the_server_is_healthy_once_it_answers(server):
    reply = server.ask("/healthz")
    assert (reply.status, reply.json) == (200, {"status": "ok"})


def test_the_specification_has_every_route(server):
    routes = {"/keys/{name}/proofs", "/keys", "/healthz", "/metrics", "/openapi.json"}
    assert set(server.ask("/openapi.json").json["paths"]) == routes
