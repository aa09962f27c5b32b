"""What the log and the metrics say, and what they and the disk never get."""

import math
import os
import re
import resource
from contextlib import closing
from pathlib import Path

from serving import proofs_of, served

STAGES = "quotient", "a", "b1", "b2", "c", "h", "blinding", "verifying"


def test_a_line_a_request_with_the_clients_text_escaped(login):
    with served(login) as server:
        server.prove(login)
        server.ask(proofs_of("login") + "?token=secret", login.unsatisfied)
        server.ask(proofs_of('\x1b[2J\n"\u202e'), b"")
        server.ask("/" + "x" * 9000)
        with closing(server.connect()) as connection:
            connection.send(login.wtns + b"\r\n\r\n")
            assert connection.sock.recv(12) == b"HTTP/1.1 400"
        lines = server.log.splitlines()
    stamped = [re.fullmatch(r"[0-9-]{10}T[0-9:]{8}[+-][0-9]{4} (.*)", line) for line in lines]
    assert [match[1] for match in stamped] == [
        '127.0.0.1 "POST /keys/login/proofs" 200',
        '127.0.0.1 "POST /keys/login/proofs" 422 bad_witness',
        r'127.0.0.1 "POST /keys/\u001b[2J\n\"\u202e/proofs" 404 unknown_key',
        f'127.0.0.1 "GET /{"x" * 195}" 404 unknown_route',
        '127.0.0.1 "-" 400 not_http',
    ]


def test_the_metrics_count_requests_stages_and_devices(login, vote):
    with served(login, vote) as server:
        for _ in range(3):
            server.prove(login)
        server.ask(proofs_of("vote"), vote.unsatisfied)
        assert server.ask("/metrics").headers["content-type"].startswith("text/plain; version=")
        route = "/keys/{name}/proofs"
        assert server.metric("requests_total", route=route, key="login", status="200") == 3
        assert server.metric("requests_total", key="vote", error="bad_witness") == 1
        assert server.metric("queue_seconds_count", key="login") == 3
        for stage in STAGES:
            assert server.metric("stage_seconds_count", key="login", stage=stage) == 3
        gauges = "queue_waiting", "proofs_under_way", "live_devices", "failed_devices"
        assert [server.metric(name, key="vote") for name in gauges] == [0, 0, 1, 0]


def test_no_client_can_add_a_series(server):
    def series_after(name):
        server.ask(proofs_of(name), b"")
        server.ask(f"/{name}", method=name.upper())
        server.ask("/metrics")
        return [(sample.name, sample.labels) for sample in server.samples()]

    assert series_after("one") == series_after("two")


def test_nothing_of_one_proof_reaches_the_log_the_metrics_or_the_disk(login, tmp_path):
    places = {"cwd": tmp_path, "env": os.environ | {"TMPDIR": str(tmp_path), "HOME": str(tmp_path)}}
    with served(login, backend="sim", **places) as server:
        assert resource.prlimit(server.process.pid, resource.RLIMIT_CORE) == (0, 0)
        assert int(Path(f"/proc/{server.process.pid}/coredump_filter").read_text(), 16) == 0
        assert set(server.prove(login).json) == {"proof", "public"}
        samples = server.samples()
        refusal = server.ask(proofs_of("login"), login.unsatisfied).body.decode()
        assert server.stop() == 0
        assert not re.search(r"[0-9a-f]{9}", server.log + refusal)
    assert not list(tmp_path.iterdir())
    for sample in samples:
        if sample.name.endswith("_sum"):
            assert math.log2(sample.value / 0.75).is_integer(), "a time is only its bucket"
        else:
            assert sample.value in (0, 1), sample
