"""Recognises the files that `msm` and `gen` wrote before, which have no signature."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import pairwise, product
from typing import TypeVar

from .. import _native
from .._curves import CURVES
from ..arguments import path_bytes
from ..curves import Curve
from ..errors import InputError
from ..formats import detect, write
from ..formats.point_file import PointFile
from ..formats.reading import load_scalars, open_points
from ..formats.registry import POINTS
from ..formats.source import Source
from ..scalars import LIMB_BYTES, Scalars

_Read = TypeVar("_Read")

_LONGEST_RESULT = 1024
_COMPARED = 128
_SMALL_SEEDS = range(16)


def holds_result(path: str) -> bool:
    """Whether the file holds just one point, as a result does."""
    source = _source(path)
    if source is None or source.size > _LONGEST_RESULT:
        return False
    if source.is_text:
        files = (_attempt(partial(open_points, source, each, "text")) for each in CURVES.values())
        if any(file and file.size == 1 and _attempt(partial(file.read, 1)) for file in files):
            return True
    encodings = {POINTS[name].encoding for name in write.RESULT_FORMATS if name != "text"}
    data = source.read(0, source.size)
    return any(
        _attempt(partial(_native.point_bytes, curve, encoding, compressed)) == source.size
        and _attempt(partial(_native.decode_points, curve, data, len(data), encoding, compressed))
        for curve, encoding, compressed in product(CURVES, encodings, (False, True))
    )


def generated_points(path: str | None, likeliest: Curve) -> PointFile | None:
    """The file's points if `gen` wrote them: the first go up in equal steps, as no setup's do."""
    if (source := _source(path) if path else None) is None:
        return None
    curves = dict.fromkeys([likeliest, *CURVES.values()])
    for curve, format in product(curves, _formats(source, write.POINT_FORMATS)):
        start = _attempt(partial(open_points, source, curve, format, count=3))
        if start is None or (points := _attempt(partial(start.read, 1))) is None:
            continue
        steps = {later - point for point, later in pairwise(points)}
        if len(steps) < 2 and not any(step.is_infinity for step in steps):
            return _attempt(partial(open_points, source, curve, format))
    return None


def holds_generated_scalars(path: str, curve: Curve, seed: int, beside: PointFile | None) -> bool:
    """Whether `gen` wrote the file's scalars, with a seed that is small or near this one.

    Those of any other seed pass if they are as many as the points `beside` them, and do not begin
    with 1, as a witness would.
    """
    if (source := _source(path)) is None:
        return False
    readings: list[Scalars] = []
    seeds = dict.fromkeys([seed, abs(seed - 1), seed + 1, *_SMALL_SEEDS])
    curves = dict.fromkeys([beside.curve if beside else curve, curve, None])
    for named, format in product(curves, _formats(source, write.SCALAR_FORMATS)):
        values = _attempt(partial(load_scalars, source, named, format, reduce=False))
        if values is None or values._gaps or any(values._limbs == each._limbs for each in readings):
            continue
        if _is_generated(values, seeds):
            return True
        readings.append(values)
    is_as_long = beside is not None and beside.size in map(len, readings)
    return is_as_long and all(values[0] != 1 for values in readings)


def _is_generated(values: Scalars, seeds: Iterable[int]) -> bool:
    start = list(values[:_COMPARED])
    wide = [index for index, value in enumerate(start) if value > 1]
    for kind, made in _workloads(values, seeds, len(start)):
        # Where a sparse file has its zeros and ones depends on its length. The rest is uniform.
        places = wide if kind == "uniform" and wide else range(len(start))
        if all(made[index] == start[index] for index in places):
            return True
    return False


def _workloads(like: Scalars, seeds: Iterable[int], size: int) -> Iterator[tuple[str, Scalars]]:
    """Scalars of every kind and seed, on each curve whose scalars are as wide as `like`."""
    from .. import workloads  # which imports NumPy, and `msm` does without that

    curves = [
        each.name
        for each in CURVES.values()
        if each.degree == 1 and each.scalar_limbs * LIMB_BYTES == like._width
    ]
    for seed, curve, kind in product(seeds, curves, workloads.KINDS):
        yield kind, workloads.scalars(curve, size, kind, seed)


def _attempt(read: Callable[[], _Read]) -> _Read | None:
    with suppress(InputError):
        return read()
    return None


def _source(path: str) -> Source | None:
    is_file = os.path.isfile(path_bytes(path))  # noqa: PTH113
    source = _attempt(partial(Source.of, path)) if is_file else None
    return source if source and not detect.signed(source) else None


def _formats(source: Source, written: Iterable[str]) -> list[str]:
    """Those of the written formats that the file may be in."""
    return [format for format in written if (format == "text") == source.is_text]
