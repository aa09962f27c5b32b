"""Results add, subtract and negate."""

from itertools import product

import pytest

from optimsm import InputError, Point
from provers_files import BLS
from reference import CURVES, GROUPS


def multiple(curve, k):
    return Point(curve.name, *(curve.multiply(k, curve.generator) or (None, None)))


@pytest.mark.parametrize("curve", GROUPS.values(), ids=GROUPS)
def test_sums_with_doubling_cancelling_and_infinity(curve):
    points = {k: multiple(curve, k) for k in range(-6, 7)}
    for a, b in product((-3, 0, 2, 3), repeat=2):
        assert points[a] + points[b] == points[a + b]
        assert points[a] - points[b] == points[a - b]
    assert all(-points[k] == points[-k] for k in (0, 1, -2))
    assert sum(points[k] for k in (1, 2, 3)) == points[6]


def test_only_points_of_one_group_are_added():
    one = multiple(BLS, 1)
    with pytest.raises(InputError, match="point 1 is on bn254"):
        one + multiple(CURVES["bn254"], 1)
    with pytest.raises(InputError, match="point 1 is not on the curve"):
        one - Point(BLS.name, 1, 1)
    with pytest.raises(InputError, match="subgroup"):
        one + Point(BLS.name, 0, 2)
    for left, right in ((one, 1), (1, one), (one, None)):
        with pytest.raises(TypeError):
            left + right
