"""The tasks that run on a Dask worker."""

import math
import os
import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, wraps
from typing import ParamSpec, TypeVar

from distributed import get_worker

from .. import _native, workloads
from ..arguments import one_of, thread_count
from ..curves import find_curve
from ..errors import DeviceError, InputError
from ..formats.reading import open_points
from ..formats.source import Source
from ..location import Location
from ..options import BACKENDS, Options
from ..points import Points
from ..runner import LocalRunner, Outcome
from ..stats import Layout
from .delivery import accept_channels, collected
from .residents import Key, Resident, residents_of
from .shares import Capability

_TRIAL_SIZES = (2**8, 2**10, 2**12, 2**14, 2**16, 2**18)
_TRIAL_SECONDS = 0.05

_LEAST_TABLE = 2**20
"""Bytes beyond the bare points, for the padding of a small table."""

_P = ParamSpec("_P")
_T = TypeVar("_T")


@dataclass(frozen=True)
class Assignment:
    """One range of an engine's points."""

    key: Key
    part: range
    options: Options


@dataclass(frozen=True)
class Settled:
    """What a worker says of a table that it has built."""

    layout: Layout
    warnings: list[str]


def _task(work: Callable[_P, _T]) -> Callable[_P, _T]:
    """Clears the frames of a task's error, which Dask keeps and which would hold freed tables."""

    @wraps(work)
    def task(*arguments: _P.args, **keywords: _P.kwargs) -> _T:
        try:
            return work(*arguments, **keywords)
        except Exception as error:
            traceback.clear_frames(error.__traceback__)
            raise

    return task


def _own(options: Options) -> Options:
    """The options, with this worker's backend and threads where the caller left them open."""
    backend = options.backend
    if backend == "auto":
        wish = os.environ.get("OPTIMSM_WORKER_BACKEND") or "auto"
        backend = one_of("OPTIMSM_WORKER_BACKEND", wish, ("auto", *BACKENDS))
    return replace(options, backend=backend, threads=options.threads or get_worker().state.nthreads)


def _host_allowance() -> float:
    """The bytes of this process that tables may take. Dask spills at 60% of its limit."""
    return (get_worker().memory_manager.memory_limit or math.inf) / 2


def _bound(backend: str, devices: int, memory: int | None, host_bytes: float) -> int | None:
    """A bound on each device's table, lowered until its copies in this process fit `host_bytes`."""
    copies = devices * BACKENDS[backend].host_copies
    if not copies or math.isinf(host_bytes):
        return memory
    return int(min(host_bytes / copies, math.inf if memory is None else memory))


def _point_bytes(curve: str) -> int:
    return _native.point_bytes(curve, "montgomery", False)


@_task
def survey(curve: str, options: Options, timed: bool) -> Capability:
    """Opens the backend and, if `timed`, measures its speed."""
    with residents_of(get_worker()).turn:
        options = _own(options)
        backend, devices, memory = _native.probe(curve, options.native())
        trial = replace(options, backend=backend, window=None, memory=None, precompute=None)
        speed = _speed(curve, trial) if timed else 1
    bound = _bound(backend, devices, options.memory, _host_allowance())
    memory = memory if bound is None else min(memory, bound)
    kind = (backend, devices, thread_count(options.threads))
    return Capability(kind, speed, devices * memory // _point_bytes(curve))


@cache
def _speed(curve: str, options: Options) -> float:
    """Points a second, at the first size that takes long enough to time."""
    for size in _TRIAL_SIZES:
        points = workloads.Bases(curve).points(size, threads=options.threads)
        runner = LocalRunner(points._bases, options)
        tasks = [(workloads.scalars(curve, size), 0)]
        seconds = []
        for _ in range(2):
            start = time.perf_counter()
            runner.run(tasks)
            seconds.append(time.perf_counter() - start)
        del runner  # frees the devices for the next size
        if min(seconds) >= _TRIAL_SECONDS:
            break
    return size / min(seconds)


@_task
def hold_from_file(
    assignment: Assignment, location: Location, digest: bytes, is_undecoded: bool
) -> Settled | None:
    """Reads the range from this worker's copy of the file. None unless that gives the client's.

    `digest` is of the range's bytes if the client has left it undecoded, and else of its points.
    """
    part = range(location.first + assignment.part.start, location.first + assignment.part.stop)
    with residents_of(get_worker()).turn:
        try:
            file = open_points(
                Source.of(location.path),
                find_curve(location.curve),
                location.format,
                location.section,
                location.count,
                validate=location.validate,
                allow_infinity=location.allow_infinity,
            )
            if file.size < part.stop or (is_undecoded and file.digest(part) != digest):
                return None
            threads = thread_count(_own(assignment.options).threads)
            points = file.read(threads, part, with_planes=is_undecoded)
        except InputError:
            return None
        return _settle(assignment, points) if is_undecoded or points._digest() == digest else None


@_task
def hold(assignment: Assignment, points: Points) -> Settled:
    """Makes the points resident."""
    with residents_of(get_worker()).turn:
        return _settle(assignment, points)


def _settle(assignment: Assignment, points: Points) -> Settled:
    """Plans the table within what the tables that are here already have left."""
    residents = residents_of(get_worker())
    held = residents.held()
    options = _own(assignment.options)
    backend, devices, _ = _native.probe(points.curve, options.native())

    precompute, memory = options.precompute, options.memory
    if precompute is None:  # a bound that the caller did not set asks for no table
        precompute = BACKENDS[backend].needs_table or memory is not None
    if memory is not None:
        siblings = [each for key, each in held.items() if key.engine == assignment.key.engine]
        memory = max(memory - sum(each.runner.held_bytes for each in siblings), 0)
    # Other tables may leave this one no planes, but never leave it no room.
    copies = BACKENDS[backend].host_copies
    least = copies * (len(points) * _point_bytes(points.curve) + devices * _LEAST_TABLE)
    left = _host_allowance() - sum(each.host_bytes for each in held.values())
    memory = _bound(backend, devices, memory, max(left, min(least, _host_allowance())))

    options = replace(options, backend=backend, memory=memory, precompute=precompute)
    runner = LocalRunner(points._bases, options)
    host_bytes = devices * copies * runner.layout.plan.table_bytes
    residents.add(assignment.key, Resident(runner, host_bytes))
    accept_channels(get_worker())
    return Settled(runner.layout, runner.warnings)


@_task
def compute(key: Key, ticket: str, offset: int) -> Outcome:
    """One range's part of one MSM, whose scalars were delivered under that ticket."""
    residents = residents_of(get_worker())
    with residents.turn:
        if (resident := residents.held().get(key)) is None:
            raise DeviceError("it no longer has its table")
        with collected(ticket, resident.runner.curve) as scalars:
            return resident.runner.run([(scalars, offset)])
