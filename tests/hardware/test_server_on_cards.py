"""`optimsm serve` on virtual cards, some of which fail."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from cards import environment_of, on_cards, refusal_of
from reference import CURVES
from serving import COMMAND, Circuit, Reply, served
from waiting import eventually

pytestmark = pytest.mark.usefixtures("xrt", "verifies")


@pytest.fixture(scope="module")
def circuits(tmp_path_factory):
    folder = tmp_path_factory.mktemp("keys")
    return [Circuit(folder, f"key{n}", CURVES["bn254"], public=n) for n in (1, 2)]


def on_two_cards(arguments, faults="", backend="fpga", **variables):
    settings = environment_of(2, faults, **variables)
    return served(*arguments, "--split", "iterations", backend=backend, env=settings)


def errors(server):
    return [line.partition(" error: ")[2] for line in server.log.splitlines() if " error: " in line]


@pytest.mark.parametrize("fault", ["error", "swap"])
def test_one_card_fails_under_load_and_no_client_notices(circuits, fault):
    with on_two_cards(circuits, f"1:{fault}:25") as server, ThreadPoolExecutor(4) as clients:
        replies = list(map(server.prove, circuits))
        assert server.ask("/healthz").json == {"status": "ok"}
        assert server.metric("live_devices", key="key1") == 2
        replies += clients.map(server.prove, circuits * 5)

        assert server.ask("/healthz").json == {"status": "degraded"}
        for key in server.ask("/keys").json["keys"]:
            assert (key["backend"], key["devices"]) == ("fpga", 1)
            assert [failure[:6] for failure in key["failures"]] == ["card 1"]
            assert server.metric("live_devices", key=key["name"]) == 1
            assert server.metric("failed_devices", key=key["name"]) == 1
        assert errors(server).count(key["failures"][0]) == 1
    assert circuits[0].is_proved_by(*replies[::2]) and circuits[1].is_proved_by(*replies[1::2])


@pytest.mark.parametrize("fault", ["zero", "swap"])
def test_with_no_card_left_every_key_is_refused(circuits, fault):
    with on_two_cards(circuits, f"0:{fault}:1,1:{fault}:1") as server:
        for reply in (*map(server.prove, circuits), server.ask("/healthz")):
            assert (reply.outcome, reply.headers["Retry-After"]) == ((503, "no_device"), "1")
        assert server.metric("live_devices") == 0
        assert {"card 0", "card 1"} <= {line[:6] for line in errors(server)}
        assert server.stop() == 0


def test_a_wrong_card_that_has_no_more_memory_is_retired_too(circuits):
    with on_two_cards(circuits[:1], "1:swap:1,1:no-memory:2") as server:
        assert circuits[0].is_proved_by(server.prove(circuits[0]))
        assert [line[:6] for line in server.ask("/keys").json["keys"][0]["failures"]] == ["card 1"]


def test_a_server_that_got_no_card_says_so(circuits):
    with on_two_cards(circuits, "0:locked,1:locked", backend="auto") as server:
        assert server.ask("/healthz").json == {"status": "degraded"}
        key, _ = server.ask("/keys").json["keys"]
        assert key["backend"] == "cpu" and "xrt-smi reset" in key["failures"][0]


def test_a_key_of_a_second_curve_is_named(circuits, tmp_path):
    other = Circuit(tmp_path, "other", CURVES["bls12-381"])
    flags = "--backend", "fpga", "--listen", "127.0.0.1:0"
    line = refusal_of(on_cards(1, *COMMAND, circuits[0].zkey, other.zkey, *flags))
    assert f"{other.zkey}: cannot be made resident beside the keys before it" in line


def test_an_unsatisfied_witness_retires_no_card(circuits):
    with on_two_cards(circuits) as server:
        assert server.ask("/keys/key1/proofs", circuits[0].unsatisfied).status == 422
        assert server.ask("/healthz").json == {"status": "ok"}


@pytest.mark.parametrize("signals", [1, 2])
def test_sigterm_leaves_every_card_idle(circuits, tmp_path, signals):
    """The wide window makes the proofs take seconds."""
    first, second = circuits
    with (
        on_two_cards([*circuits, "--window", 15], OPTIMSM_VIRTUAL_STATE=tmp_path) as server,
        server.begun(first, sent=None) as one,
        server.begun(second, sent=None) as other,
    ):
        eventually(lambda: server.metric("proofs_under_way") == 2)
        server.process.terminate()
        if signals == 2:
            eventually(lambda: "stopping" in server.log)
            server.process.terminate()
        replies = Reply.of(one), Reply.of(other)
        assert server.process.wait() == 0
    if signals == 1:
        assert first.is_proved_by(replies[0]) and second.is_proved_by(replies[1])
    else:
        assert (503, "stopping") in [reply.outcome for reply in replies]
    listed = on_cards(2, "optimsm", "devices", OPTIMSM_VIRTUAL_STATE=tmp_path).stdout
    assert listed.count(" free (") == 2
