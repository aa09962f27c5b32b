"""Scalars go without TLS only to loopback. The servers run in this process, on 127.0.0.1."""

import socket
from contextlib import ExitStack, contextmanager

import numpy as np
import pytest
from distributed import Client, LocalCluster, Security, Worker

import optimsm
from optimsm import Engine, InputError, workloads
from optimsm.cluster.residents import residents_of
from waiting import eventually

pytestmark = pytest.mark.full

BASES = workloads.Bases("bls12-381")
POINTS, SCALARS = BASES.points(20), workloads.scalars("bls12-381", 20)
SUM = BASES.msm(SCALARS)

ELSEWHERE = "0.0.0.0"
"""Not a loopback address, yet Linux connects it to 127.0.0.1, so no port is open to the network."""

LOOPBACK_ONLY = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}


@contextmanager
def cluster_of(protocol, security=None):
    """Gives a client, and join(host, protocol), which starts a worker that is listed at `host`."""
    options = {"protocol": protocol, "security": security, **LOOPBACK_ONLY}
    with ExitStack() as stack:
        cluster = stack.enter_context(LocalCluster(n_workers=0, processes=False, **options))
        client = stack.enter_context(Client(cluster, set_as_default=False))

        def join(host, protocol=protocol):
            with socket.create_server(("127.0.0.1", 0)) as free:
                port = free.getsockname()[1]
            own = {"protocol": protocol, "contact_address": f"{protocol}://{host}:{port}"}

            async def start():
                return await Worker(cluster.scheduler_address, port=port, **options | own)

            worker = cluster.sync(start)
            stack.callback(cluster.sync, worker.close)
            eventually(lambda: worker.status.name == "running")
            return worker

        yield client, join


@pytest.fixture
def plain():
    with cluster_of("tcp") as cluster:
        yield cluster


@pytest.fixture(scope="module")
def security(certificate):
    cert, key = map(str, certificate)
    roles = ("scheduler", "worker", "client")
    files = {f"tls_{role}_cert": cert for role in roles} | {
        f"tls_{role}_key": key for role in roles
    }
    return Security(require_encryption=False, tls_ca_file=cert, **files)


def refusal_of(worker):
    remedies = "with TLS, or pass --allow-unencrypted .*allow_unencrypted=True"
    return pytest.raises(InputError, match=f"worker {worker.contact_address} .*{remedies}")


def test_a_remote_worker_is_refused_before_any_task_unless_it_is_allowed(plain, tmp_path):
    client, join = plain
    near, far = join("127.0.0.1"), join(ELSEWHERE)
    with Engine(POINTS, "cpu") as local:
        local.save(tmp_path / "table")

    for cluster in (client, client.scheduler.address):
        with refusal_of(far):
            Engine(POINTS, cluster=cluster)
        with refusal_of(far):
            Engine.load(tmp_path / "table", cluster=cluster)
        with refusal_of(far):
            optimsm.msm(POINTS, SCALARS, cluster=cluster)
    assert near.state.executed_count == far.state.executed_count == 0

    allowed = {"cluster": client, "allow_unencrypted": True}
    with Engine(POINTS, **allowed) as built, Engine.load(tmp_path / "table", **allowed) as loaded:
        assert built.msm(SCALARS) == loaded.msm(SCALARS) == SUM
        assert far.contact_address in {each.address for each in built.stats.workers}
    assert optimsm.msm(POINTS, SCALARS, **allowed) == SUM


def test_a_name_for_loopback_needs_no_permission(plain):
    client, join = plain
    join("localhost")
    assert optimsm.msm(POINTS, SCALARS, cluster=client) == SUM


def test_the_command_line(plain, cli, tmp_path):
    client, join = plain
    far = join(ELSEWHERE)
    points, scalars = tmp_path / "points", tmp_path / "scalars"
    want = cli("gen", "--size", 20, "--points", points, "--scalars", scalars, "--json").point
    command = ["msm", points, scalars, "--cluster", client.scheduler.address, "--json"]
    line = cli(*command).refusal()
    assert far.contact_address in line and "TLS" in line and "--allow-unencrypted" in line
    assert cli(*command, "--allow-unencrypted").point == want


def test_a_remote_worker_that_joins_later_takes_over_no_range(plain):
    client, join = plain
    first = join("127.0.0.1")
    with Engine(POINTS, cluster=client) as engine:
        far = join(ELSEWHERE)
        assert engine.msm(SCALARS) == SUM
        client.cluster.sync(first.close)
        with refusal_of(far):
            engine.msm(SCALARS)
        assert far.state.executed_count == 0 and not residents_of(far).held()

        client.cluster.sync(far.close)
        join("127.0.0.1")
        with pytest.warns(RuntimeWarning, match=f"{first.contact_address}: it has left"):
            assert engine.msm(SCALARS) == SUM


def test_tls_counts_only_where_the_worker_itself_has_it(security):
    with cluster_of("tls", security) as (client, join):
        join(ELSEWHERE)
        assert optimsm.msm(POINTS, SCALARS, cluster=client) == SUM
        with refusal_of(join(ELSEWHERE, "tcp")):
            Engine(POINTS, cluster=client)


@pytest.mark.parametrize("protocol", ["inproc", "tcp"])
def test_a_worker_in_this_process_leaves_the_callers_scalars_alone(protocol, monkeypatch):
    options = {"processes": False, "protocol": protocol, **LOOPBACK_ONLY}
    if protocol == "inproc":
        del options["host"]
        # Dask would find its own address by pointing a socket at a public one.
        monkeypatch.setattr("distributed.comm.inproc.get_ip", lambda: "127.0.0.1")
    limbs = np.array(SCALARS)
    with LocalCluster(n_workers=2, **options) as cluster, Client(cluster) as client:
        assert optimsm.msm(POINTS, limbs, cluster=client) == SUM
    assert np.array_equal(limbs, SCALARS)
