"""Many requests, and many more clients than the queue holds."""

import random
import re
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from reference import CURVES
from serving import Circuit, proofs_of, served
from waiting import eventually

MIB = 1 << 20

pytestmark = [pytest.mark.full, pytest.mark.usefixtures("verifies")]


def memory(server, field="VmRSS"):
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return int(re.search(rf"{field}:\s*(\d+) kB", status)[1]) << 10


def test_ten_thousand_requests_a_tenth_of_them_bad(tmp_path):
    circuits = [Circuit(tmp_path, f"key{n}", CURVES["bn254"], public=n) for n in (1, 2)]
    first, path = circuits[0], proofs_of(circuits[0].name)
    bad = [
        ((proofs_of("nobody"), first.wtns), {}, (404, "unknown_key")),
        ((path, first.wtns * 1000), {}, (413, "too_long")),
        ((path, [first.wtns, b"!"]), {}, (413, "too_long")),
        ((path, first.wtns[:-9]), {}, (422, "bad_witness")),
        ((path, random.Random(1).randbytes(200)), {}, (422, "bad_witness")),
        ((path, first.unsatisfied), {}, (422, "bad_witness")),
        ((path, first.wtns), {"Host": "example.com"}, (403, "foreign_host")),
    ]
    proofs = {circuit: [] for circuit in circuits}

    def request(index):
        if index % 10 == 0:
            arguments, headers, outcome = bad[index // 10 % len(bad)]
            assert server.ask(*arguments, **headers).outcome == outcome
        else:
            proofs[circuits[index % 2]].append(server.prove(circuits[index % 2]))

    with served(*circuits) as server, ThreadPoolExecutor(8) as clients:
        idle, sizes = server.descriptors, []
        for start in range(0, 10_000, 1000):
            list(clients.map(request, range(start, start + 1000)))
            eventually(lambda: server.descriptors == idle)
            sizes.append(memory(server))
        assert len(server.log.splitlines()) == 10_000
    print("MiB after each thousand:", *(f"{size / MIB:.1f}" for size in sizes))
    assert max(sizes) - sizes[1] < 2 * MIB
    assert sum(map(len, proofs.values())) == 9000
    assert all(circuit.is_proved_by(*replies) for circuit, replies in proofs.items())


def test_ten_times_the_clients_that_the_queue_holds(tmp_path):
    circuit = Circuit(tmp_path, "wide", CURVES["bn254"], unused=1 << 18)
    length, parallel = 4, 2
    count = 10 * (length + parallel)
    together = threading.Barrier(count)

    def client(_):
        together.wait()
        return [server.prove(circuit) for _ in range(5)]

    with served(circuit, "--queue", length, "--parallel", parallel) as server:
        idle = memory(server)
        Path(f"/proc/{server.process.pid}/clear_refs").write_text("5")  # resets the peak
        server.prove(circuit)
        one_proof = memory(server, "VmHWM") - idle
        with ThreadPoolExecutor(count) as clients:
            replies = [reply for each in clients.map(client, range(count)) for reply in each]
        growth = memory(server, "VmHWM") - idle

    outcomes = Counter(reply.outcome for reply in replies)
    assert set(outcomes) == {(200, None), (503, "queue_full")}
    assert circuit.is_proved_by(*(reply for reply in replies if reply.status == 200))
    bound = parallel * one_proof + length * len(circuit.wtns) + count * MIB
    print(outcomes, f"grew by {growth / MIB:.0f} MiB, of a bound of {bound / MIB:.0f}")
    assert growth <= bound < count * len(circuit.wtns) / 2
