"""Recognises the files that `optimsm gen` wrote before, which it may replace."""

import os
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import pairwise, product
from typing import TypeVar

from .._curves import CURVES
from ..curves import DEFAULT_CURVE, Curve
from ..errors import InputError
from ..formats import detect, load_scalars, open_points, rows, write
from ..formats.source import Source
from ..options import path_bytes
from ..points import Points
from ..scalars import Scalars

_Read = TypeVar("_Read")


def _attempt(read: Callable[[], _Read]) -> _Read | None:
    with suppress(InputError), warnings.catch_warnings(action="ignore"):
        return read()
    return None


def _source(path: str) -> Source | None:
    is_file = os.path.isfile(path_bytes(path))  # noqa: PTH113
    source = _attempt(partial(Source.of, path)) if is_file else None
    return source if source and not detect.signed(source) else None


def _formats(source: Source, written: Iterable[str]) -> list[str]:
    """Those that may have written it."""
    is_text = rows.is_text(source)
    return [format for format in written if (format == "text") == is_text]


def _first_points(source: Source, likeliest: Curve) -> Iterator[Points]:
    """The first three, in each way that the file can be read as `gen` writes points."""
    formats = _formats(source, write.POINT_FORMATS)
    for curve, format in product(dict.fromkeys([likeliest, *CURVES.values()]), formats):
        file = _attempt(partial(open_points, source, curve, format, count=3))
        if file and (points := _attempt(partial(file.read, 1))) is not None:
            yield points


def curve_of_points(path: str | None, curve: Curve) -> Curve | None:
    """None unless the file holds points that go up in equal steps, as no setup's do."""
    source = _source(path) if path else None
    for points in _first_points(source, curve) if source else ():
        steps = {later - point for point, later in pairwise(points)}
        if len(steps) < 2 and not any(step.is_infinity for step in steps):
            return CURVES[points.curve]
    return None


def holds_scalars(path: str, curve: Curve, new: Scalars, beside: Curve | None) -> bool:
    """Whether it holds scalars just as `gen` writes them, and they are no witness.

    Those that begin with 1 may be one, unless they equal the `new` ones, or lie beside points from
    `gen`, whose curve is then `beside`.
    """
    source = _source(path)
    if source is None or any(len(points) > 2 for points in _first_points(source, curve)):
        return False
    readings = []
    for each in {curve, beside or DEFAULT_CURVE}:
        for format in _formats(source, write.SCALAR_FORMATS):
            values = _attempt(partial(load_scalars, source, each, format, reduce=False))
            if values is not None and write.begins_as_written(source, each, values, format):
                readings.append(values)
    may_be_witness = any(values and values[0] == 1 for values in readings)
    is_known = beside is not None or any(values._limbs == new._limbs for values in readings)
    return bool(readings) and (is_known or not may_be_witness)
