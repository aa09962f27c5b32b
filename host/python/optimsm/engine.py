"""MSMs over bases that stay resident."""

import os
import time
from collections.abc import Iterable, Iterator
from dataclasses import replace
from importlib.util import find_spec
from itertools import islice, repeat
from typing import TYPE_CHECKING, Any, Self, TypeAlias, Unpack

from . import _native
from .curves import find_curve
from .errors import DeviceError, InputError, blaming, warn
from .formats import PointFile, open_points
from .formats.source import Source
from .options import EngineArguments, Options, is_many, path_bytes, thread_count, whole_number
from .points import Point, Points, as_points
from .progress import stage
from .runner import LocalRunner, Runner, Task, native_batch
from .scalars import ScalarsLike, as_scalars
from .sequences import is_array, values_of
from .stats import Seconds, Stats

if TYPE_CHECKING:
    from distributed import Client

Cluster: TypeAlias = "Client | str | None"


class Engine:
    """Precomputes a table for the points and keeps it on a backend, for any number of MSMs.

    Args:
        backend: auto, fpga, cuda, cpu, sim, sim-exact or cuda-emu.
        devices: how many free cards or GPUs, or their ids.
        profile: the card's design, such as default or paper.
        xclbin: the card's binary, or a folder of them.
        split: how devices share an MSM: auto, iterations, points or slices.
        window: bits of a digit. The planner chooses by default.
        memory: bounds the table on each device, in bytes or as a string such as "8GiB".
        threads: bounds the CPU threads.
        precompute: False keeps the bare points, which is quicker to set up and slower to use.
        verify: computes each MSM on the CPU too, and raises DeviceError if they differ.
        cluster: a Dask client, or its scheduler's address.

    Any thread may use an engine. Calls take turns.
    """

    def __init__(
        self,
        points: Points | Iterable[Point],
        backend: str = "auto",
        *,
        precompute: bool = True,
        cluster: Cluster = None,
        **options: Unpack[EngineArguments],
    ) -> None:
        checked = Options.of(backend=backend, precompute=bool(precompute), **options)
        self._start(as_points(points, checked.threads), checked, cluster)

    @classmethod
    def load(
        cls,
        path: str | os.PathLike[str],
        backend: str = "auto",
        *,
        cluster: Cluster = None,
        **options: Unpack[EngineArguments],
    ) -> Self:
        """An engine for a table that `save` or `optimsm precompute` wrote."""
        table = open_points(Source.of(path), format="table")
        return cls._of(table, Options.of(backend=backend, precompute=True, **options), cluster)

    @classmethod
    def _of(cls, points: Points | PointFile, options: Options, cluster: Cluster = None) -> Self:
        engine = cls.__new__(cls)
        engine._start(points, options, cluster)
        return engine

    def _start(self, points: Points | PointFile, options: Options, cluster: Cluster) -> None:
        if cluster is None and isinstance(points, PointFile):
            points = points.read(thread_count(options.threads), with_planes=True)
        start = time.perf_counter()
        runner: Runner
        if cluster is None and isinstance(points, Points):
            runner = LocalRunner(points._bases, options)
        else:
            runner = _on_cluster(points, options, cluster)
        if isinstance(points, Points):
            self._curve, self._size, load = find_curve(points.curve), len(points), points._seconds
        else:
            self._curve, self._size, load = points.curve, points.size, 0
        self._runner: Runner | None = runner
        seconds = Seconds(load, time.perf_counter() - start, 0)
        self._stats = Stats(self.curve, 0, seconds=seconds, **vars(runner.layout))
        for message in runner.warnings:
            warn(message)

    @property
    def curve(self) -> str:
        """The curve's name."""
        return self._curve.name

    @property
    def stats(self) -> Stats:
        """Of the last call that returned. The backend and the plan are there from the start."""
        return self._stats

    def __len__(self) -> int:
        return self._size

    def msm(self, scalars: ScalarsLike, *, offset: int = 0, reduce: bool = False) -> Point:
        """The sum of scalars[i] * points[offset + i].

        `scalars` is what `read_scalars` gives, integers, a little-endian buffer or an (n, limbs)
        uint64 array. Each must be below r, unless `reduce` is set.
        """
        return self._run(self._task(each, offset, reduce) for each in [scalars])[0]

    def msm_batch(
        self, batch: Iterable[ScalarsLike], *, offset: int | Iterable[int] = 0, reduce: bool = False
    ) -> list[Point]:
        """One MSM for each item. A device works on one while the next is uploaded.

        `offset` is one for all the items, or one for each.
        """
        return self._run(self._tasks(batch, offset, reduce))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the table. A file of that name stays whole until the new one is."""
        file = _native.AtomicFile(path_bytes(path))
        table = self._open_runner().table()
        with stage("Writing the table") as report:
            _native.write_table(table, file, report)

    def close(self) -> None:
        """Frees the table and the devices."""
        runner, self._runner = self._runner, None
        if runner:
            runner.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        state = f"on {self._stats.backend}" if self._runner else "closed"
        return f"<Engine of {self._size} {self.curve} points, {state}>"

    def _open_runner(self) -> Runner:
        runner = self._runner
        if runner is None:
            raise InputError("the engine is closed")
        return runner

    def _task(self, scalars: ScalarsLike, offset: int, reduce: bool, borrow: bool = True) -> Task:
        offset = whole_number("offset", offset, 0, self._size)
        return as_scalars(scalars, self._curve, reduce, wanted=self._size, borrow=borrow), offset

    def _tasks(self, batch: Iterable[ScalarsLike], offset: Any, reduce: bool) -> Iterator[Task]:
        """Reads each item before it asks for the next, which may reuse the same memory."""
        is_stored = type(batch) in (list, tuple) or is_array(batch)
        if is_many(offset):
            offsets = values_of(offset, "the offsets")
        else:
            offsets = repeat(whole_number("offset", offset, 0, self._size))
        for index, scalars in enumerate(values_of(batch, "a batch")):
            with blaming(f"MSM {index} of the batch"):
                if not (own := list(islice(offsets, 1))):
                    raise InputError("has no offset: give one for all the items, or one for each")
                task = self._task(scalars, own[0], reduce, borrow=is_stored)
            yield task
        if is_many(offset) and list(islice(offsets, 1)):
            raise InputError("there are more offsets than items in the batch")

    def _run(self, unread: Iterable[Task]) -> list[Point]:
        runner = self._open_runner()
        start = time.perf_counter()
        tasks = list(unread)
        outcome = runner.run(tasks)
        self._stats = Stats(
            self.curve,
            sum(len(scalars) for scalars, _ in tasks),
            seconds=replace(self._stats.seconds, msm=time.perf_counter() - start),
            cycles=max((card.cycles for card in outcome.cards), default=None),
            clock_mhz=outcome.clock_mhz,
            devices=outcome.cards,
            **vars(runner.layout),
        )
        for message in outcome.warnings:
            warn(message)
        return outcome.points


def msm(
    points: Points | Iterable[Point],
    scalars: ScalarsLike,
    backend: str = "auto",
    *,
    offset: int = 0,
    reduce: bool = False,
    cluster: Cluster = None,
    **options: Unpack[EngineArguments],
) -> Point:
    """One MSM, with no table. The arguments are those of `Engine` and `Engine.msm`."""
    points = as_points(points, options.get("threads"))
    curve = find_curve(points.curve)
    offset = whole_number("offset", offset, 0, len(points))
    checked = as_scalars(scalars, curve, reduce, wanted=len(points))
    native_batch([(checked, offset)]).check(curve.name, len(points), points._bases.origin)
    used = points[offset : offset + len(checked)]
    with Engine(used, backend, precompute=False, cluster=cluster, **options) as engine:
        return engine.msm(checked)


def _on_cluster(points: Points | PointFile, options: Options, cluster: Cluster) -> Runner:
    if find_spec("distributed") is None:
        raise DeviceError(
            "a cluster needs Dask: pip install distributed, or '.[cluster]' in a clone of optimsm"
        )
    from .cluster.runner import ClusterRunner

    return ClusterRunner(points, options, cluster)
