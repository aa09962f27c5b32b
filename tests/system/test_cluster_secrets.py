"""Where scalars get to on a cluster, as seen in the messages that each of its processes reads."""

import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from loopback_cluster import loopback_cluster
from optimsm import DeviceError, Engine, workloads
from waiting import eventually

pytestmark = pytest.mark.full

BASES = workloads.Bases("bls12-381")
SIZE = 64
MARK = b"a scalar that is easily spotted."
"""Only two in a row count as scalars, since the functions below carry one to where they run."""
SECRETS = [int.from_bytes(MARK, "little")] * SIZE


def tap(run):
    """Makes the processes keep each buffer in which scalars reach them, so that none is freed."""

    def install():
        from distributed import protocol

        loads = protocol.__dict__.setdefault("untapped", protocol.loads)

        def tapped(frames, **options):
            protocol.tapped += [frame for frame in frames if 2 * MARK in bytes(frame)]
            return loads(frames, **options)

        protocol.loads, protocol.tapped = tapped, []

    run(install)


def received(run):
    """For each of those buffers, whether it is all zeros by now."""

    def report():
        from distributed import protocol

        return [not any(bytes(frame)) for frame in protocol.tapped]

    return run(report)


@pytest.fixture(scope="module")
def running():
    """One worker, which spills all of its data, and logs every message."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DASK_DISTRIBUTED__WORKER__MEMORY__TARGET", "1e-9")
        patch.setenv("DASK_LOGGING__DISTRIBUTED", "debug")
        with loopback_cluster() as cluster:
            cluster.add_workers("cpu", memory_limit="4GiB")
            yield cluster


@pytest.fixture
def cluster(running):
    tap(running.client.run)
    tap(running.client.run_on_scheduler)
    return running


def at_worker(cluster):
    (buffers,) = received(cluster.client.run).values()
    return buffers


def files_with_scalars(cluster):
    files = (path for path in cluster.folder.rglob("*") if path.is_file())
    forms = 2 * MARK, str(SECRETS[0]).encode()
    return [path.name for path in files if any(form in path.read_bytes() for form in forms)]


@contextmanager
def kept_busy(cluster):
    """As by another client's long MSM."""

    def turn(action, dask_worker):
        from optimsm.cluster.residents import residents_of

        getattr(residents_of(dask_worker).turn, action)()

    cluster.client.run(turn, "acquire")
    try:
        yield
    finally:
        cluster.client.run(turn, "release")


def await_tasks(cluster, count):
    eventually(lambda: sum(map(len, cluster.client.processing().values())) == count)


def test_a_borrowed_client_sends_no_scalar_through_the_scheduler(cluster):
    assert not cluster.client.direct_to_workers
    with Engine(BASES.points(SIZE), cluster=cluster.client) as engine:
        assert engine.msm(SECRETS) == BASES.msm(SECRETS)
    assert len(at_worker(cluster)) == 1
    assert received(cluster.client.run_on_scheduler) == []


def test_scalars_that_wait_are_not_dasks_to_spill_or_to_move(cluster):
    with (
        Engine(BASES.points(SIZE), cluster=cluster.address) as engine,
        ThreadPoolExecutor() as pool,
    ):
        with kept_busy(cluster):
            results = pool.submit(engine.msm_batch, [SECRETS] * 3)
            await_tasks(cluster, 2)
            assert at_worker(cluster) == [False, False]  # the next has come before its turn
            assert files_with_scalars(cluster) == []
            assert not any(cluster.client.has_what().values())
        assert results.result() == [BASES.msm(SECRETS)] * 3
    assert files_with_scalars(cluster) == []


def test_a_worker_wipes_its_scalars_before_it_answers(cluster):
    with Engine(BASES.points(SIZE), cluster=cluster.address) as engine:
        assert engine.msm_batch([SECRETS] * 3) == [BASES.msm(SECRETS)] * 3
        assert at_worker(cluster) == [True] * 3


def test_a_worker_computes_from_the_buffer_that_it_received(cluster):
    def watch(dask_worker):
        import numpy as np
        from distributed import protocol

        from optimsm.cluster.residents import residents_of

        (runner,) = (each.runner for each in residents_of(dask_worker).held().values())
        run = runner.run

        def watched(tasks):
            assert np.shares_memory(np.asarray(tasks[0][0]), protocol.tapped[-1])
            return run(tasks)

        runner.run = watched

    with Engine(BASES.points(4096), cluster=cluster.address) as engine:
        cluster.client.run(watch)
        for count in (2, 8, 4096):  # their lengths take one, two and four bytes in a header
            assert engine.msm(SECRETS[:1] * count) == BASES.msm(SECRETS[:1] * count)


def test_a_failure_leaves_no_scalar_behind(cluster):
    def break_down(dask_worker):
        from optimsm.cluster.residents import residents_of

        def fail(tasks):
            raise DeviceError("the card is on fire")

        for resident in residents_of(dask_worker).held().values():
            resident.runner.run = fail

    with Engine(BASES.points(SIZE), cluster=cluster.address) as engine:
        cluster.client.run(break_down)
        with pytest.raises(DeviceError, match="on fire"):
            engine.msm_batch([SECRETS] * 2)
        eventually(lambda: at_worker(cluster) == [True] * 2)
    assert received(cluster.client.run_on_scheduler) == []
    assert files_with_scalars(cluster) == []


CLIENT = f"""if True:
    import sys, optimsm
    from optimsm import workloads
    engine = optimsm.Engine(workloads.Bases("bls12-381").points({SIZE}), cluster=sys.argv[1])
    print(flush=True)
    input()
    try:
        engine.msm_batch([{SECRETS}] * 2)
    except KeyboardInterrupt:
        sys.stdin.read()
"""


@pytest.mark.parametrize("end", [signal.SIGINT, signal.SIGKILL], ids=lambda end: end.name)
def test_the_scalars_of_an_abandoned_call_are_wiped_at_once(cluster, end):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    with subprocess.Popen([sys.executable, "-c", CLIENT, cluster.address], **pipes) as client:
        client.stdout.readline()
        with kept_busy(cluster):
            print(file=client.stdin)
            await_tasks(cluster, 2)
            assert at_worker(cluster) == [False] * 2
            client.send_signal(end)
            eventually(lambda: at_worker(cluster) == [True] * 2)
