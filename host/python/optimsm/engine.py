"""MSMs over bases that stay resident."""

import os
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Self, TypeAlias, Unpack

from . import _native
from .arguments import thread_count
from .errors import DeviceError, InputError, warn
from .formats.point_file import PointFile
from .formats.reading import open_points
from .formats.source import Source
from .location import Location
from .matching import Intake
from .options import EngineArguments, Options
from .outputs import output_file
from .points import Point, Points, as_points
from .progress import stage
from .runner import LocalRunner, Runner, Task, native_batch
from .scalars import ScalarsLike
from .stats import Seconds, Stats

if TYPE_CHECKING:
    from distributed import Client

Cluster: TypeAlias = "Client | str | None"


class Engine:
    """Precomputes a table for the points and keeps it on a backend, for any number of MSMs.

    Args:
        backend: auto, fpga, cuda, cpu, sim, sim-exact or cuda-emu.
        devices: how many free cards or GPUs, or their ids.
        profile: the card's design: default, small, large or paper.
        xclbin: the card's binary, or a folder of them.
        split: how devices share an MSM: auto, iterations, points or slices.
        window: bits of a digit. The planner chooses by default.
        memory: bounds the table on each device, in bytes or as a string such as "8GiB".
        threads: bounds the CPU threads.
        precompute: False keeps the bare points, which is quicker to set up and slower to use.
        verify: computes each MSM on the CPU too, and raises DeviceError if they differ.
        fixed_work: makes a GPU do the same additions for any scalars. Other backends refuse it.
        cluster: a Dask client, or its scheduler's address.
        allow_unencrypted: lets scalars go without TLS to workers that are not on loopback.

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
        validate: bool = True,
        cluster: Cluster = None,
        **options: Unpack[EngineArguments],
    ) -> Self:
        """An engine for a table that `save` or `optimsm precompute` wrote.

        Points that the table does not record as checked pass the subgroup check now, unless
        `validate` is False.
        """
        table = open_points(Source.of(path), format="table", validate=bool(validate))
        return cls._of(table, Options.of(backend=backend, precompute=True, **options), cluster)

    @classmethod
    def _of(cls, points: Points | PointFile, options: Options, cluster: Cluster = None) -> Self:
        engine = cls.__new__(cls)
        engine._start(points, options, cluster)
        return engine

    def _start(self, points: Points | PointFile, options: Options, cluster: Cluster) -> None:
        self._source = points.location if isinstance(points, PointFile) else points._location
        if cluster is None and isinstance(points, PointFile):
            points = points.read(thread_count(options.threads), with_planes=True)
        start = time.perf_counter()
        runner: Runner
        if cluster is None and isinstance(points, Points):
            runner = LocalRunner(points._bases, options)
        else:
            runner = _on_cluster(points, options, cluster)
        self._intake = Intake.of(points)
        load = points._seconds if isinstance(points, Points) else 0
        self._runner: Runner | None = runner
        seconds = Seconds(load, time.perf_counter() - start, 0)
        self._stats = Stats(self.curve, 0, seconds=seconds, **vars(runner.layout))
        for message in runner.warnings:
            warn(message)

    @property
    def curve(self) -> str:
        """The curve's name."""
        return self._intake.curve.name

    @property
    def stats(self) -> Stats:
        """Describes the last call that returned. The backend and plan are there from the start."""
        return self._stats

    def __len__(self) -> int:
        return self._intake.size

    def msm(
        self, scalars: ScalarsLike, *, offset: int | None = None, reduce: bool = False
    ) -> Point:
        """The sum of scalars[i] * points[offset + i].

        `scalars` is what `read_scalars` gives, integers, a little-endian buffer or an (n, limbs)
        uint64 array. Each must be below r, unless `reduce` is set. Any `offset`, also 0, says that
        a part is meant of points that are normally used whole, such as a key's section.
        """
        return self._run(self._intake.task(each, offset, reduce) for each in [scalars])[0]

    def msm_batch(
        self,
        batch: Iterable[ScalarsLike],
        *,
        offset: int | Iterable[int] | None = None,
        reduce: bool = False,
    ) -> list[Point]:
        """One MSM for each item. A device works on one while the next is uploaded.

        `offset` is one for all the items, or one for each.
        """
        return self._run(self._intake.tasks(batch, offset, reduce))

    def save(self, path: str | os.PathLike[str], *, force: bool = False) -> None:
        """Writes the table. A file of that name stays whole until the new one is.

        One that is read-only, or may be a key, a setup or a witness, is replaced only with `force`.
        """
        file = output_file(path, _native.Output.table, bool(force), _kept(self._source, len(self)))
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
        return f"<Engine of {len(self)} {self.curve} points, {state}>"

    def _open_runner(self) -> Runner:
        runner = self._runner
        if runner is None:
            raise InputError("the engine is closed")
        return runner

    def _run(self, unread: Iterable[Task]) -> list[Point]:
        """The tasks' sums. Tasks come lazily, so that reading them counts in the call's time."""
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
    offset: int | None = None,
    reduce: bool = False,
    cluster: Cluster = None,
    **options: Unpack[EngineArguments],
) -> Point:
    """One MSM, with no table. The arguments are those of `Engine` and `Engine.msm`."""
    points = as_points(points, options.get("threads"))
    intake = Intake.of(points)
    checked, first = intake.task(scalars, offset, reduce)
    native_batch([(checked, first)]).check(points.curve, len(points), intake.origin)
    used = points[first : first + len(checked)]
    with Engine(used, backend, precompute=False, cluster=cluster, **options) as engine:
        return engine._run([(checked, 0)])[0]


def _kept(source: Location | None, points: int) -> list[Path]:
    """The files that `save` must not replace: the source, unless it is a table of that size."""
    if source is None or not source.path.exists():
        return []
    with suppress(InputError):
        if open_points(Source.of(source.path), format="table").size == points:
            return []
    return [source.path]


def _on_cluster(points: Points | PointFile, options: Options, cluster: Cluster) -> Runner:
    if find_spec("distributed") is None:
        raise DeviceError(
            "a cluster needs Dask: pip install distributed, or '.[cluster]' in a clone of optimsm"
        )
    from .cluster.runner import ClusterRunner

    return ClusterRunner(points, options, cluster)
