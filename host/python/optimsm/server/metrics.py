"""What the server tells Prometheus."""

from collections.abc import Callable, Iterable
from functools import partial

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, disable_created_metrics

from .. import _native
from .keys import Key
from .queue import Queue

_BOUNDS = [2.0**power for power in range(-10, 11)]
"""The upper bounds of the histograms' buckets, in seconds: from a millisecond to 17 minutes."""


def coarse(seconds: float) -> float:
    """The middle of the time's bucket.

    A histogram's sum, read before and after a proof, would give that proof's exact times, which
    depend on its witness.
    """
    return 0.75 * next((bound for bound in _BOUNDS if seconds <= bound), 2 * _BOUNDS[-1])


class Metrics:
    """The server's counters, histograms and gauges. No label has a client's text."""

    def __init__(self, keys: dict[str, Key], queue: Queue) -> None:
        disable_created_metrics()  # type: ignore[no-untyped-call]
        self.registry = CollectorRegistry()
        self.requests = Counter(
            "optimsm_requests",
            "Requests that have been answered.",
            ["route", "key", "status", "error"],
            registry=self.registry,
        )
        histogram = partial(Histogram, registry=self.registry, buckets=_BOUNDS)
        self._waits = histogram(
            "optimsm_queue_seconds", "From a witness's arrival to its turn.", ["key"]
        )
        self._stages = histogram(
            "optimsm_stage_seconds", "The stages of proofs, which overlap.", ["key", "stage"]
        )
        gauges: list[tuple[str, str, Callable[[str], float]]] = [
            ("queue_waiting", "Requests that wait for their turn.", queue.waiting),
            ("proofs_under_way", "Proofs that are being made.", queue.proving),
            ("live_devices", "Devices that work.", lambda key: keys[key].working_devices),
            ("failed_devices", "Devices that were lost.", lambda key: len(keys[key].failures)),
        ]
        for name, meaning, read in gauges:
            gauge = Gauge(f"optimsm_{name}", meaning, ["key"], registry=self.registry)
            for key in keys:
                gauge.labels(key).set_function(partial(read, key))

    def count_proof(self, key: str, waited: float, stages: Iterable[_native.Stage]) -> None:
        """Adds one proof's times, and none of its cycles."""
        self._waits.labels(key).observe(coarse(waited))
        for stage in stages:
            self._stages.labels(key, stage.name).observe(coarse(stage.seconds))
