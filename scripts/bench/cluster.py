"""The section that sets two one-thread Dask workers beside a local engine with two threads."""

from pathlib import Path

import optimsm
from loopback_cluster import loopback_cluster
from optimsm import workloads
from optimsm.benchmark import peak_memory, restart_peak

from .race import ours, race
from .section import BASES, CURVE, Inputs, Section, against, milliseconds, table

SIZE = 2**20
LOOPBACK_BYTES = Path("/sys/class/net/lo/statistics/tx_bytes")


def measure(_: Inputs) -> dict[str, float]:
    """Times an MSM on the cluster and locally, and counts the cluster's traffic and memory.

    The bases are in no file, so they are sent to the workers.
    """
    restart_peak()
    points, scalars = BASES.points(SIZE), workloads.scalars(CURVE, SIZE)
    with loopback_cluster() as cluster:
        cluster.add_workers("cpu", "cpu")
        sent = [int(LOOPBACK_BYTES.read_text())]
        with optimsm.Engine(points, cluster=cluster.address) as spread:
            for _msm in ("first", "second"):
                race({"cluster": ours(spread, scalars)}, 1)
                sent.append(int(LOOPBACK_BYTES.read_text()))
            others = [*cluster.client.run(peak_memory).values()]
            others.append(cluster.client.run_on_scheduler(peak_memory))
            peak = max(peak_memory(), *others)
            with optimsm.Engine(points, "cpu", threads=2) as local:
                seconds = race({"cluster": ours(spread, scalars), "local": ours(local, scalars)}, 5)
    return seconds | {
        "first": sent[1] - sent[0],
        "second": sent[2] - sent[1],
        "peak": peak,
        "table": sum(worker.plan.table_bytes for worker in spread.stats.workers),
    }


def tabulate(data: dict[str, float]) -> str:
    """A table of the times, the traffic and the memory."""
    sizes = {key: f"{value / 2**20:,.0f}" for key, value in data.items()}
    return table(
        ["2^20 points", ""],
        [
            ["a local engine with two threads, ms", milliseconds(data["local"])],
            ["two workers with one thread each, ms", milliseconds(data["cluster"])],
            ["their speed over the local engine's", against(data["local"] / data["cluster"], 0.85)],
            ["traffic for the bases and the first MSM, MiB", sizes["first"]],
            ["traffic for the second MSM, whose scalars take 32, MiB", sizes["second"]],
            ["the workers' tables together, MiB", sizes["table"]],
            ["the peak memory of the largest process, MiB", sizes["peak"]],
        ],
    )


SECTIONS = {"cluster": Section("Measured on the loopback interface, on {host}", measure, tabulate)}
