"""The generated inputs are what their names say, since benchmarks and cycle bounds rest on them."""

from collections import Counter
from itertools import groupby

import pytest

from optimsm import workloads
from provers_files import pair, pairs
from reference import CURVES, GROUPS

N = 4000


def is_sparse(values, r):
    counts = Counter(min(value, 2) for value in values)
    return all(abs(counts[k] / N - share) < 0.03 for k, share in enumerate([0.45, 0.45, 0.1]))


PROPERTIES = {
    "uniform": lambda values, r: len(set(values)) == N and abs(sum(values) / (N * r) - 0.5) < 0.02,
    "boolean": lambda values, r: set(values) == {0, 1},
    "sparse": is_sparse,
    "equal": lambda values, r: len(set(values)) == 1 and values[0] > 2**200,
    "sixteen": lambda values, r: len(set(values)) == 16,
    "runs": lambda values, r: [len(list(run)) for _, run in groupby(values)] == [64] * 62 + [32],
    "minus-one": lambda values, r: set(values) == {r - 1},
    "bytes": lambda values, r: set(values) == set(range(256)),
    "words": lambda values, r: max(values).bit_length() == 64,
}


@pytest.mark.parametrize("kind", workloads.KINDS)
@pytest.mark.parametrize("curve", ["bn254", "mnt4-298"])
def test_kinds_of_scalars(curve, kind):
    values = list(workloads.scalars(curve, N, kind, seed=1))
    assert len(values) == N and max(values) < CURVES[curve].r
    assert PROPERTIES[kind](values, CURVES[curve].r)
    assert values == list(workloads.scalars(curve, N, kind, seed=1))
    assert len(workloads.scalars(curve, 0, kind)) == 0


@pytest.mark.parametrize("curve", GROUPS.values(), ids=GROUPS)
def test_bases_have_the_logarithms_that_they_claim(curve):
    bases = workloads.Bases(curve.name, seed=3)
    logs = [(bases.first + i * bases.step) % curve.r for i in (5, 6)]
    points = tuple(curve.multiply(log, curve.generator) for log in logs)
    assert pairs(bases.points(2, offset=5)) == points
    assert pairs(bases.points(2050, offset=-2042)[2047:2049]) == points  # across two threads' runs
    assert pair(bases.msm([7, 9], offset=5)) == curve.msm([7, 9], points)
