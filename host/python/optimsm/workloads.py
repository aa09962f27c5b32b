"""Seeded inputs for tests and benchmarks. Their logarithms are known: never prove with them."""

import random
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _native
from .arguments import one_of, thread_count
from .curves import Curve, find_curve
from .points import Point, Points, point_from_xy
from .scalars import LIMB_BYTES, Scalars, ScalarsLike, as_scalars, decode

_Kind: TypeAlias = Callable[[Curve, int, np.random.Generator], NDArray[Any]]


def _uniform(curve: Curve, n: int, rng: np.random.Generator) -> NDArray[np.uint64]:
    limbs = curve.scalar_limbs + 1  # one more than r takes, so the bias is below 2^-64
    wide = rng.bit_generator.random_raw(n * limbs)
    return np.asarray(decode(curve, wide.data, limbs * LIMB_BYTES, reduce=True))


def _sparse(curve: Curve, n: int, rng: np.random.Generator) -> NDArray[np.uint64]:
    values = _uniform(curve, n, rng).copy()
    draw = rng.random(n)
    values[draw < 0.9] = 0
    values[draw < 0.45, 0] = 1
    return values


def _minus_one(curve: Curve, n: int, _: np.random.Generator) -> NDArray[np.uint64]:
    return np.asarray(as_scalars([curve.r - 1], curve)).repeat(n, axis=0)


def _below(bound: int) -> _Kind:
    return lambda _, n, rng: rng.integers(bound, size=(n, 1), dtype=np.uint64)


KINDS: dict[str, _Kind] = {
    "uniform": _uniform,
    "boolean": _below(2),
    "sparse": _sparse,  # 45% zeros, 45% ones, the rest uniform
    "equal": lambda curve, n, rng: _uniform(curve, 1, rng).repeat(n, axis=0),
    "sixteen": lambda curve, n, rng: _uniform(curve, 16, rng)[rng.integers(16, size=n)],
    "runs": lambda curve, n, rng: _uniform(curve, n // 64 + 1, rng).repeat(64, axis=0)[:n],
    "minus-one": _minus_one,
    "bytes": _below(2**8),
    "words": _below(2**64),
}


def scalars(curve: str, n: int, kind: str = "uniform", seed: int = 0) -> Scalars:
    """`n` scalars of one of KINDS."""
    spec = find_curve(curve)
    make = KINDS[one_of("kind", kind, KINDS)]
    return as_scalars(make(spec, n, np.random.default_rng(seed)), spec)


class Bases:
    """Point i is (first + i * step) * G, so one scalar multiplication checks an MSM of any size."""

    def __init__(self, curve: str, seed: int = 0) -> None:
        self._curve = find_curve(curve)
        rng = random.Random(seed)
        self.first, self.step = (rng.randrange(1, self._curve.r) for _ in range(2))

    def _from(self, offset: int) -> tuple[str, memoryview, memoryview]:
        logs = as_scalars([self.first + offset * self.step, self.step], self._curve, reduce=True)
        return self._curve.name, logs[:1]._limbs, logs[1:]._limbs

    def points(self, n: int, offset: int = 0, threads: int | None = None) -> Points:
        """Points `offset` to `offset + n`."""
        return Points(_native.progression(*self._from(offset), n, thread_count(threads), None))

    def msm(self, values: ScalarsLike, offset: int = 0) -> Point:
        """What an engine should give for these scalars."""
        limbs = as_scalars(values, self._curve, reduce=True)._limbs
        return point_from_xy(self._curve, _native.progression_msm(*self._from(offset), limbs))
