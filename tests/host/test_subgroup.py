"""The subgroup tests, single and in bulk, against multiplication by r in all of the cofactor."""

import random
from functools import cache
from itertools import accumulate, count, islice

import pytest

import optimsm
from reference import CURVES

# The number of points is p - z, where z is the seed.
SEEDS = {
    "bls12-381": -0xD201000000010000,
    "bls12-377": 0x8508C00000000001,
    "bls24-315": -0xBFCFFFFF,
}


def points_of(curve):
    """Points of the whole curve. The library finds each y, and the reference confirms it."""
    size = -(-curve.p.bit_length() // 8)
    for x in count(5):
        if pow(x**3 + curve.b, curve.p // 2, curve.p) == 1:
            compressed = (1 << 8 * size - 1 | x).to_bytes(size)
            (point,) = optimsm.read_points(
                compressed, curve=curve.name, format="zcash", validate=False
            )
            assert curve.contains((point.x, point.y))
            yield point.x, point.y


def prime_factors(number):
    """Trial division to 2^20 leaves at most one prime of these curves' z - 1."""
    for divisor in range(2, 2**20):
        if number % divisor == 0:
            yield divisor
            while number % divisor == 0:
                number //= divisor
    if number > 1:
        yield number


def point_of_order(curve, order, prime):
    while order % prime == 0:
        order //= prime
    point = next(filter(None, (curve.multiply(order, each) for each in points_of(curve))))
    while multiple := curve.multiply(prime, point):
        point = multiple
    return point


@cache
def torsion_points(name):
    """One of each prime order in the cofactor, which is (z - 1)^2 / 3. The smallest comes first."""
    curve, seed = CURVES[name], SEEDS[name]
    return [point_of_order(curve, curve.p - seed, prime) for prime in prime_factors(abs(seed - 1))]


@cache
def members(name):
    curve = CURVES[name]
    return list(accumulate([curve.generator] * 700, curve.add))


def read(name, points, threads=1):
    size = -(-CURVES[name].p.bit_length() // 8)
    data = b"".join(
        x.to_bytes(size) + y.to_bytes(size)
        for x, y in (point or (1 << 8 * size - 2, 0) for point in points)
    )
    return optimsm.read_points(data, curve=name, format="zcash", threads=threads)


def refused_at(index, cause="is not in the prime-order subgroup"):
    return pytest.raises(optimsm.InputError, match=f"point {index} {cause}")


@pytest.mark.parametrize("name", SEEDS)
def test_points_outside_the_subgroup_are_refused(name):
    curve = CURVES[name]
    outsiders = list(islice(points_of(curve), 3))
    for torsion in torsion_points(name):
        outsiders += [torsion, curve.add(torsion, curve.generator)]
    for point in outsiders:
        assert curve.contains(point) and curve.multiply(curve.r, point) is not None
        points = [optimsm.Point(name, *each) for each in (curve.generator, point)]
        with refused_at(1):
            optimsm.msm(points, [1, 0], "cpu")


@pytest.mark.parametrize("name", SEEDS)
def test_a_point_of_each_small_order_is_found_among_many(name):
    curve, rng = CURVES[name], random.Random(0)
    for torsion in torsion_points(name):
        for index in (0, rng.randrange(700), 699):
            points = list(members(name))
            points[index] = curve.add(points[index], torsion) if index else torsion
            with refused_at(index):
                read(name, points, threads=1 + index % 3)


@pytest.mark.parametrize("name", SEEDS)
def test_errors_that_cancel_are_found(name):
    """The error has order 2 or 3, so that any one random sum would often miss it."""
    curve, error, rng = CURVES[name], torsion_points(name)[0], random.Random(1)
    for _ in range(12):
        points = members(name)[:300]
        first, second = sorted(rng.sample(range(len(points)), 2))
        points[first] = curve.add(points[first], error)
        points[second] = curve.add(points[second], curve.negate(error))
        with refused_at(first):
            read(name, points)


@pytest.mark.parametrize("name", SEEDS)
def test_many_repeated_opposite_and_infinite_points_pass(name):
    generator = CURVES[name].generator
    points = [generator, None, CURVES[name].negate(generator), generator] * 150 + members(name)
    assert len(read(name, points)) == len(points)


def test_the_first_fault_is_named_whatever_its_kind():
    name = "bls12-381"
    outsider, off_curve = torsion_points(name)[1], (1, 1)
    points = list(members(name))
    points[400], points[650] = outsider, off_curve
    with refused_at(400):
        read(name, points, threads=2)
    points[399] = off_curve
    with refused_at(399, "is not on the curve"):
        read(name, points, threads=2)
