"""Engines on real Dask workers, each a process of its own on the loopback interface."""

import gc
import json
import os
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import optimsm
import provers_files as files
from loopback_cluster import loopback_cluster
from optimsm import DeviceError, Engine, InputError, workloads
from optimsm.cluster import link, members, worker
from optimsm.formats.reading import open_points
from optimsm.formats.source import Source
from optimsm.options import Options
from provers_files import BLS, some_points, some_scalars
from waiting import eventually

pytestmark = pytest.mark.full

BASES = workloads.Bases("bls12-381")


def scalars(count, seed=0):
    return workloads.scalars("bls12-381", count, seed=seed)


def tables_held(cluster):
    def count():
        import gc

        runners = (each for each in gc.get_objects() if type(each).__name__ == "LocalRunner")
        return sum(hasattr(runner, "layout") for runner in runners)

    return sum(cluster.client.run(count).values())


def keys_held(cluster):
    """Each worker's tables, by keys that no rebuilt one would have."""

    def keys(dask_worker):
        from optimsm.cluster.residents import residents_of

        return list(map(str, residents_of(dask_worker).held()))

    return {address: set(own) for address, own in cluster.client.run(keys).items()}


def pause(cluster, address, is_paused=True):
    """Through Dask's own monitor, by moving the share of the limit at which it pauses."""

    def move(dask_worker):
        dask_worker.memory_manager.memory_pause_fraction = 0.001 if is_paused else 0.8

    def status():
        return cluster.client.scheduler_info(-1)["workers"][address]["status"]

    cluster.client.run(move, workers=[address])
    eventually(lambda: status() == ("paused" if is_paused else "running"))


def is_right(engine):
    return engine.msm(scalars(len(engine))) == BASES.msm(scalars(len(engine)))


@pytest.fixture(scope="module")
def mixed():
    with loopback_cluster() as cluster:
        cluster.add_workers("cpu", "sim", "cpu")
        yield cluster


@pytest.fixture
def own():
    with loopback_cluster() as cluster:
        yield cluster


def test_mixed_workers_give_the_local_point(mixed):
    points = BASES.points(300)
    with Engine(points, cluster=mixed.client) as engine, Engine(points, "cpu") as local:
        for count, offset in [(300, 0), (150, 0), (1, 0), (120, 90), (1, 299), (0, 300)]:
            values = scalars(count)
            want = BASES.msm(values, offset)
            assert engine.msm(values, offset=offset) == local.msm(values, offset=offset) == want
        batch = [scalars(300 - 50 * seed, seed) for seed in range(6)]
        with ThreadPoolExecutor(3) as pool:
            assert list(pool.map(engine.msm, batch)) == list(map(BASES.msm, batch))
        assert engine.msm_batch([]) == []
        assert engine.msm_batch(batch) == list(map(BASES.msm, batch))

    stats = engine.stats
    assert (stats.backend, stats.n, len(stats.devices)) == ("cpu+sim", 1050, 1)
    assert stats.cycles == stats.devices[0].cycles > 0
    assert [(w.first, w.points) for w in stats.workers] == [(0, 100), (100, 100), (200, 100)]
    assert not any(each.read_file for each in stats.workers)


@pytest.mark.parametrize("count", [0, 1, 2])
def test_fewer_points_than_workers(mixed, count):
    values = scalars(count)
    assert optimsm.msm(BASES.points(count), values, cluster=mixed.address) == BASES.msm(values)


def test_a_simulated_card_is_slow_and_gets_the_smallest_share(mixed):
    with Engine(BASES.points(2**12), cluster=mixed.client) as engine:
        assert engine.msm(scalars(2**12)) == BASES.msm(scalars(2**12))
    assert min(engine.stats.workers, key=lambda each: each.points).backend == "sim"


def test_a_table_takes_at_most_half_of_a_workers_memory_limit(own):
    own.add_workers("cpu", memory_limit="1GiB")
    found = own.client.submit(worker.survey, "bls12-381", Options.of(), False).result()
    assert found.capacity == 2**29 // 96


def test_a_workers_memory_limit_does_not_bound_a_table_that_is_not_in_its_memory():
    bounds = {name: worker._bound(name, 2, None, 2**30) for name in ("cpu", "fpga", "cuda")}
    assert bounds == {"cpu": 2**29, "fpga": 2**28, "cuda": None}
    assert worker._bound("cuda", 2, 2**36, 2**30) == 2**36


def test_workers_read_their_own_range_of_a_shared_file(mixed, cli, tmp_path):
    points, values, table = tmp_path / "points", tmp_path / "scalars", tmp_path / "table"
    want = cli("gen", "--size", 90, "--points", points, "--scalars", values, "--json").point
    cli("precompute", points, "-o", table, "--window", 12)
    for path in (points, table):
        done = cli("msm", path, values, "--cluster", mixed.address, "--verify", "--json")
        assert done.point == want
        assert [each["read_file"] for each in done.json["workers"]] == [True] * 3
    assert {each["plan"]["window"] for each in done.json["workers"]} == {12}

    part = optimsm.read_points(points)[10:40]
    for is_unchanged in (True, False):
        with Engine(part, cluster=mixed.client) as engine:
            assert engine.msm(scalars(30)) == BASES.msm(scalars(30), 10)
        assert {each.read_file for each in engine.stats.workers} == {is_unchanged}
        cli("gen", "--size", 90, "--points", points, "--seed", 1)


@pytest.mark.parametrize("kind", ["file", "table", "points"])
def test_a_worker_does_not_use_a_copy_that_differs_in_the_middle(mixed, cli, tmp_path, kind):
    """The client has the file open while a copy of the same size, ends and time takes its name."""
    count, path, copy = 3000, tmp_path / "points", tmp_path / "copy"
    data = bytearray(b"".join(point.to_bytes("montgomery") for point in BASES.points(count)))
    path.write_bytes(data)
    data[1500 * 96 : 1501 * 96] = data[:96]
    copy.write_bytes(data)
    for each in (path, copy) if kind == "table" else ():
        Engine(optimsm.read_points(each.read_bytes()), "cpu", precompute=False).save(
            each, force=True
        )
    os.utime(copy, ns=(0, path.stat().st_mtime_ns))
    points = optimsm.read_points(path) if kind == "points" else open_points(Source.of(path))
    copy.replace(path)
    with Engine._of(points, Options.of(backend="cpu"), mixed.client) as engine:
        assert engine.msm(scalars(count)) == BASES.msm(scalars(count))
    assert [each.read_file for each in engine.stats.workers] == [
        kind != "table",
        False,
        kind != "table",
    ]


def test_the_client_verifies_and_does_not_trust_a_worker(mixed):
    def lie(dask_worker):
        from optimsm.cluster.residents import residents_of
        from optimsm.runner import LocalRunner

        options = Options.of(backend="cpu")
        others = LocalRunner(workloads.Bases("bls12-381", 1).points(10)._bases, options)
        for resident in residents_of(dask_worker).held().values():
            resident.runner.run = others.run

    with Engine(BASES.points(30), "cpu", cluster=mixed.client, verify=True) as engine:
        assert is_right(engine)
        mixed.client.run(lie, workers=[engine.stats.workers[1].address])
        with pytest.raises(DeviceError, match="verification failed"):
            is_right(engine)


def test_a_workers_point_outside_the_group_is_a_device_error(mixed):
    def spoil(dask_worker):
        from optimsm.cluster.residents import residents_of
        from optimsm.runner import Outcome

        of_order_three = optimsm.Point("bls12-381", 0, 2)
        for resident in residents_of(dask_worker).held().values():
            resident.runner.run = lambda _: Outcome([of_order_three], (), None, [])

    with Engine(BASES.points(30), "cpu", cluster=mixed.client) as engine:
        mixed.client.run(spoil, workers=[engine.stats.workers[1].address])
        with pytest.raises(DeviceError, match="range 1 gave a point outside the group"):
            is_right(engine)


def test_bad_input_raises_the_local_error(mixed, cli, tmp_path):
    def message(cluster, batch, **options):
        with pytest.raises(InputError) as caught:
            Engine(BASES.points(30), "cpu", cluster=cluster, **options).msm_batch(batch)
        return str(caught.value)

    for batch in ([[1] * 25 + [BLS.r]], [[1], [1] * 31]):
        assert message(mixed.client, batch) == message(None, batch)
    assert message(mixed.client, [], window=40) == message(None, [], window=40)

    bad = [*some_points(BLS)[:6], files.outside_subgroup(), None, None, (1, 1), None, None]
    (tmp_path / "points").write_bytes(files.points_file(BLS, bad, "zcash"))
    (tmp_path / "scalars").write_bytes(files.wtns(BLS, some_scalars(BLS)))
    arguments = ["msm", tmp_path / "points", tmp_path / "scalars", "--points-format", "zcash"]
    line = cli(*arguments, "--cluster", mixed.address).refusal()
    assert "point 6 " in line and line == cli(*arguments).refusal()


def test_closing_frees_the_workers_memory(mixed):
    with pytest.raises(InputError):  # nor does a failure leave anything behind
        Engine(BASES.points(30), "cpu", cluster=mixed.client, window=40)
    gc.collect()
    engine = Engine(BASES.points(30), "cpu", cluster=mixed.client)
    engine.msm(scalars(30))
    eventually(lambda: tables_held(mixed) == 3)
    engine.close()
    eventually(lambda: tables_held(mixed) == 0)

    def nothing_is_left():
        gc.collect()  # the failure's futures are in cycles with its traceback
        return not any(mixed.client.has_what().values())

    eventually(nothing_is_left)


def test_lost_workers(own, monkeypatch):
    own.add_workers("cpu", "cpu", "sim")
    engine = Engine(BASES.points(3000), cluster=own.client)
    (card,) = (each.address for each in engine.stats.workers if each.backend == "sim")
    batch = [scalars(3000, seed) for seed in range(8)]
    with ThreadPoolExecutor() as pool, pytest.warns(RuntimeWarning, match=f"worker {card}"):
        results = pool.submit(engine.msm_batch, batch)
        eventually(lambda: own.client.processing()[card])
        own.workers.pop(card).kill()
        assert results.result() == list(map(BASES.msm, batch))
    assert sorted(each.points for each in engine.stats.workers) == [500, 500, 1000, 1000]
    eventually(lambda: tables_held(own) == 4)

    own.workers.popitem()[1].kill()  # between two calls
    with pytest.warns(RuntimeWarning):
        assert engine.msm(batch[0]) == BASES.msm(batch[0])

    monkeypatch.setattr(link, "PATIENCE_SECONDS", 3)
    own.workers.popitem()[1].kill()
    with pytest.raises(DeviceError, match="no usable worker"):
        engine.msm(batch[0])
    own.scheduler.kill()
    with pytest.raises(DeviceError, match="scheduler"):
        engine.msm(batch[0])
    engine.close()


def test_paused_workers(own, monkeypatch):
    monkeypatch.setattr(members, "PAUSE_SECONDS", 1)
    monkeypatch.setattr(link, "PATIENCE_SECONDS", 3)
    first, second = own.add_workers("cpu", "cpu", memory_limit="4GiB")
    engine = Engine(BASES.points(60), cluster=own.client)
    before = keys_held(own)
    pause(own, first)
    with pytest.warns(RuntimeWarning, match=f"{first}: Dask has paused it"):
        assert is_right(engine)
    after = keys_held(own)
    assert not after[first] and after[second] > before[second]
    with Engine(BASES.points(60), cluster=own.client) as another:
        assert is_right(another) and [w.address for w in another.stats.workers] == [second]

    pause(own, second)
    with pytest.raises(DeviceError, match=f"no usable worker.*{second}: Dask has paused it"):
        is_right(engine)
    pause(own, second, False)
    assert is_right(engine) and keys_held(own) == after


def test_restarted_frozen_and_retiring_workers(own, monkeypatch):
    restarted, frozen, retiring, last = own.add_workers("cpu", "cpu", "cpu", "cpu")
    engine = Engine(BASES.points(120), cluster=own.client)
    before = keys_held(own)

    own.workers[restarted].kill()
    eventually(lambda: restarted not in own.client.nthreads())
    assert own.add_workers("cpu", port=int(restarted.rpartition(":")[2])) == [restarted]
    with pytest.warns(RuntimeWarning, match=f"{restarted}: it has left"):
        assert is_right(engine)
    after = keys_held(own)
    assert [address for address in before if after[address] != before[address]] == [restarted]

    with monkeypatch.context() as patch, pytest.warns(RuntimeWarning, match=f"{frozen}: .*silent"):
        patch.setattr(members, "SILENCE_SECONDS", 5)
        own.workers[frozen].send_signal(signal.SIGSTOP)
        assert is_right(engine)
    own.workers[frozen].kill()

    assert list(own.client.retire_workers([retiring], close_workers=False, remove=False)) == [
        retiring
    ]
    with pytest.warns(RuntimeWarning, match=f"{retiring}: it is being retired"):
        assert is_right(engine)
    assert keys_held(own)[last] > before[last]

    eventually(lambda: not any(own.client.has_what().values()))
    assert set(own.client.retire_workers([restarted, last])) == {restarted, last}
    engine.close()


def test_a_bound_on_memory_holds_after_a_loss(own):
    lost, _ = own.add_workers("cpu", "cpu")
    with Engine(BASES.points(64), cluster=own.client, memory=64 * 96, window=8) as engine:
        own.workers[lost].kill()
        with pytest.warns(RuntimeWarning):
            assert is_right(engine)
    assert sum(each.plan.table_bytes for each in engine.stats.workers) <= 64 * 96


CLIENT = """if True:
    import json, sys, optimsm
    from optimsm import workloads
    size = int(sys.argv[2])
    points = workloads.Bases("bls12-381").points(size)
    with optimsm.Engine(points, cluster=sys.argv[1], devices=2) as engine:
        for line in sys.stdin:
            point = engine.msm(workloads.scalars("bls12-381", size, seed=int(line)))
            print(json.dumps([point.x, len(engine.stats.devices)]), flush=True)
"""


def test_several_processes_share_one_servers_cards(own):
    own.add_workers("sim")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    clients = {
        size: own.cleanup.enter_context(
            subprocess.Popen([sys.executable, "-c", CLIENT, own.address, str(size)], **pipes)
        )
        for size in (20, 50, 90)
    }

    def all_compute(seed):
        for client in clients.values():
            print(seed, file=client.stdin)
        for size, client in clients.items():
            assert json.loads(client.stdout.readline()) == [BASES.msm(scalars(size, seed)).x, 2]

    all_compute(0)
    assert tables_held(own) == 3
    clients.pop(20).stdin.close()
    clients.pop(50).kill()  # which frees its table too
    eventually(lambda: tables_held(own) == 1)
    all_compute(1)


def test_a_worker_without_its_devices_is_left_out(own):
    own.add_workers("fpga")
    options = {"cluster": own.client, "xclbin": "absent.xclbin"}
    with pytest.raises(DeviceError, match="no usable worker; worker tcp://"):
        Engine(BASES.points(5), **options)
    own.add_workers("sim")
    with pytest.warns(RuntimeWarning, match="the other workers"):
        assert optimsm.msm(BASES.points(5), scalars(5), **options) == BASES.msm(scalars(5))


def test_an_unreachable_scheduler(monkeypatch):
    monkeypatch.setattr(link, "PATIENCE_SECONDS", 1)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = "tcp://{}:{}".format(*silent.getsockname())
        for _ in ("refusing", "accepting but mute"):
            with pytest.raises(DeviceError, match=f"cannot reach .* {address}"):
                Engine(BASES.points(1), cluster=address)
            silent.listen()
    for cluster in ("", 5, "nonsense://127.0.0.1"):
        with pytest.raises(InputError, match="address"):
            Engine(BASES.points(1), cluster=cluster)
