"""The C++ fields and groups against Python's integers, through calculator.cpp."""

import os
import random
import subprocess
import sys
import tomllib
from itertools import product
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from programs import build

from reference import CURVES, G2, GROUPS, Pair

each_curve = pytest.mark.parametrize("curve", CURVES.values(), ids=CURVES)
each_field = pytest.mark.parametrize("field", ["p", "r"])

VECTOR_CODES = ["scalar", "avx2", "avx512f", "avx512ifma"]


def with_vector_code(value):
    return os.environ | {"OPTIMSM_VECTOR_CODE": value}


def processor_runs(code):
    return code == "scalar" or code in Path("/proc/cpuinfo").read_text().split()


@pytest.fixture(scope="module", params=["plain", pytest.param("asan", marks=pytest.mark.full)])
def ask(root, request):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    program = build(root, "calculator", request.param)
    with subprocess.Popen([program], env=with_vector_code(""), **pipes) as process:

        def exchange(curve, operation, *operands):
            words = (f"{operand:x}" for operand in operands)
            print(curve.name, operation, *words, file=process.stdin, flush=True)
            answer = process.stdout.readline()
            assert answer, "the calculator died"
            return [int(word, 16) for word in answer.split()]

        yield exchange


def radix(prime):
    return 1 << -(-prime.bit_length() // 64) * 64


def below(bound):
    """Integers of full width, whose limbs are often those that make carries run."""
    limb = st.sampled_from([0, 1, 2**63, 2**64 - 1]) | st.binary(min_size=8, max_size=8).map(
        int.from_bytes
    )
    size = -(-bound.bit_length() // 64)
    limbs = st.lists(limb, min_size=size, max_size=size)
    return limbs.map(lambda values: sum(v << 64 * i for i, v in enumerate(values)) % bound)


def operand_pairs(data, bound):
    a, b = data.draw(below(bound)), data.draw(below(bound))
    return [(a, b), (a, a), (a, bound - 1), (bound - 1 - a, b)]


@each_curve
@each_field
@given(data=st.data())
def test_both_multipliers_give_the_same_montgomery_product(ask, curve, field, data):
    prime = getattr(curve, field)
    for a, b in operand_pairs(data, 2 * prime if 4 * prime < radix(prime) else prime):
        portable, fastest = ask(curve, f"{field}.montgomery", a, b)
        assert portable == fastest < 2 * prime
        assert (portable * radix(prime) - a * b) % prime == 0


@each_curve
@each_field
@given(data=st.data())
def test_ring_operations_are_fully_reduced(ask, curve, field, data):
    prime = getattr(curve, field)
    for a, b in operand_pairs(data, prime):
        expected = [a + b, a - b, -a, a * b * pow(radix(prime), -1, prime)]
        assert ask(curve, f"{field}.ring", a, b) == [value % prime for value in expected]


@each_curve
@given(data=st.data())
def test_division(ask, curve, data):
    p = curve.p
    for a, b in operand_pairs(data, p):
        assert ask(curve, "p.divide", a, b) == [a * pow(b, -1, p) % p if b else 0]


@each_curve
def test_division_by_long_runs_of_equal_bits(ask, curve):
    p = curve.p
    for bit in range(1, p.bit_length()):
        for value in (1 << bit, (1 << bit) - 1, p - (1 << bit), p >> bit):
            assert ask(curve, "p.divide", 1, value) == [pow(value, -1, p)]


@each_curve
@each_field
@given(value=below(2**1500))
def test_reduction_of_wide_integers(ask, curve, field, value):
    assert ask(curve, f"{field}.reduce", value) == [value % getattr(curve, field)]


@each_curve
@given(data=st.data())
def test_exactly_the_squares_have_roots(ask, curve, data):
    p = curve.p
    value = data.draw(below(p))
    odd_part = (p - 1) // ((p - 1) & (1 - p))
    # The power has an order of 2^k, which takes Tonelli and Shanks through their longest loops.
    for candidate in (value, value**2 % p, pow(value, 2 * odd_part, p)):
        squares = [root**2 % p for root in ask(curve, "root", candidate)]
        assert squares == ([] if pow(candidate, p // 2, p) == p - 1 else [candidate])


@each_curve
@given(data=st.data())
def test_digits_are_in_range_and_sum_to_the_scalar(ask, curve, data):
    r, k = curve.r, data.draw(below(curve.r))
    weights = [1, curve.eigenvalue] if curve.eigenvalue else [1]
    window = data.draw(st.integers(2, 24))
    for scalar in (k, r - 1 - k, r // 2 + k % 2, (weights[-1] * (k % 5) // 2 + k % 3) % r):
        digits = ask(curve, "recode", scalar, window)
        positions = range(len(digits) // len(weights))
        terms = zip(product(weights, positions), digits, strict=True)
        assert sum(weight * digit << j * window for (weight, j), digit in terms) % r == scalar
        assert max(map(abs, digits)) <= 2 ** (window - 1)


@each_curve
def test_minus_one_has_one_digit(ask, curve):
    assert [digit for digit in ask(curve, "recode", curve.r - 1, 16) if digit] == [-1]


def homogeneous(curve, point, scale):
    """Coordinates as a card may report them: scaled, and not fully reduced."""
    x, y, z = (*point, 1) if point else (0, 1, 0)
    return [x * scale % curve.p + curve.p, y * scale % curve.p, z * scale % curve.p + curve.p]


@each_curve
def test_group_law_on_equal_opposite_and_infinite_points(ask, curve):
    points = [curve.multiply(k, curve.generator) for k in (0, 1, -1, 2, 12345)]
    for doublings, (left, right) in enumerate(product(points, repeat=2)):
        operands = homogeneous(curve, left, curve.p // 3) + homogeneous(curve, right, 7**90)
        expected = curve.multiply(1 << doublings, curve.add(left, right)) or (0, 0)
        stored = [value * radix(curve.p) % curve.p for value in expected]
        assert ask(curve, "shifted-sum", doublings, *operands) == stored


@each_curve
def test_coordinates_that_are_no_point_are_refused(ask, curve):
    x, y = curve.generator
    for coordinates in [(0, 0, 0), (curve.p, curve.p, 0), (1, 1, 0), (x, y + 1, 1), (x, y, 2)]:
        assert ask(curve, "shifted-sum", 0, *coordinates) == []


def batch_codes():
    """Each group with the scalar code, and with every instruction set declared for it.

    The sanitized build is the portable one, which has only the scalar code.
    """
    path = Path(__file__).parents[2] / "platform" / "curves.toml"
    for curve, entry in tomllib.loads(path.read_text()).items():
        for key, name in (("g1", curve), ("g2", f"{curve}-g2")):
            for code in ("scalar", *entry[key]["vector_code"]) if key in entry else ():
                yield pytest.param("plain", (GROUPS[name], code), id=f"{name}-{code}")
            if key in entry:
                sanitized = "asan", (GROUPS[name], "scalar")
                yield pytest.param(*sanitized, id=f"{name}-asan", marks=pytest.mark.full)


each_batch = pytest.mark.parametrize(("ask", "batch"), list(batch_codes()), indirect=True)


DIGIT_BITS = (30, 48, 52, 64)


class Batches:
    """Gives plain field elements to one implementation of Batch, and takes them back."""

    def __init__(self, ask, curve, code):
        self.ask, self.curve, self.code = ask, curve, code
        self.radix = radix(curve.p)
        self.unit = pow(self.radix, -1, curve.p)
        self.in_g2 = curve.name in G2

    def stored(self, value):
        value = value * self.radix % self.curve.p
        return value.c0 + value.c1 * self.radix if self.in_g2 else value

    def __call__(self, operation, parameter, values):
        name, p = f"{self.code}.{operation}", self.curve.p
        results = self.ask(self.curve, name, parameter, *map(self.stored, values))
        if self.in_g2:
            results = [Pair(*divmod(result, self.radix)[::-1]) for result in results]
        assert all(result % p == result for result in results)
        return [result * self.unit % p for result in results]

    def awkward(self, count):
        """Elements whose stored digits, of any code's width, are often all zeros or all ones."""
        p, rng = self.curve.p, random.Random(count)

        def stored():
            bits = rng.choice(DIGIT_BITS)
            digits = (rng.choice([0, 1, 2**bits - 1, rng.getrandbits(bits)]) for _ in range(26))
            value = sum(digit << bits * i for i, digit in enumerate(digits))
            top = 2 ** (p.bit_length() - 1)
            return rng.choice([0, 1, p - 1, top - 1, value % top, -value % p, rng.randrange(p)])

        return [self.element(stored) for _ in range(count)]

    def element(self, stored):
        """The element each of whose parts lies in memory as what `stored()` gives."""
        return (Pair(stored(), stored()) if self.in_g2 else stored()) * self.unit % self.curve.p


@pytest.fixture
def batch(ask, request):
    curve, code = request.param
    if not processor_runs(code):
        pytest.skip(f"the processor's hardware has no {code}")
    return Batches(ask, curve, code)


COUNTS = (1, 3, 4, 5, 8, 9, 23, 200)


@each_batch
def test_batched_additions(batch):
    curve = batch.curve
    for count in COUNTS:
        values = iter(batch.awkward(4 * count))
        chords = [
            ((x1, y1), (x2 if x2 != x1 else (x1 + 1) % curve.p, y2))
            for x1, y1, x2, y2 in zip(*[values] * 4, strict=True)
        ]
        sums = [value for chord in chords for value in curve.add(*chord)]
        assert batch("add", 0, [v for first, second in chords for v in first + second]) == sums


@each_batch
def test_batched_additions_whose_sums_are_near_a_multiple_of_p(batch):
    """There the leading digits cannot tell the vector code which multiple to take off."""
    p, rng = batch.curve.p, random.Random(0)
    # The weights of the two leading digits of each width.
    units = [1 << (p.bit_length() // bits - i) * bits for bits in DIGIT_BITS for i in (0, 1)]

    def near_zero():
        unit = rng.choice(units)
        return (rng.randint(-4, 4) * unit + rng.choice([-1, 0, 1, rng.randrange(unit)])) % p

    def anywhere():
        return rng.choice([near_zero(), rng.randrange(p)])

    chords, sums = [], []
    while len(sums) < 1000:
        x3, y3, x1 = batch.element(near_zero), batch.element(near_zero), batch.element(anywhere)
        slope = batch.element(lambda: rng.choice([0, anywhere()]))
        x2, y1 = (slope * slope - x1 - x3) % p, (slope * (x1 - x3) - y3) % p
        if x2 != x1:
            chords += [x1, y1, x2, (y1 + slope * (x2 - x1)) % p]
            sums += [x3, y3]
    assert batch("add", 0, chords) == sums


@each_batch
def test_batched_products_of_the_fullest_digits(batch):
    """They bring the sums of a product's columns nearest to overflowing."""
    p = batch.curve.p
    ones = [2 ** (p.bit_length() - short) - 1 for short in (1, 2, 8)]
    values = [batch.element(lambda stored=stored: stored) for stored in (*ones, p - 1, p - ones[2])]
    for factor in values:
        assert batch("multiply", batch.stored(factor), values) == [v * factor % p for v in values]
    if not batch.in_g2:
        assert batch("raise", 16, values) == [pow(value, 16, p) for value in values]


@each_batch
def test_batched_products_of_nearly_full_digits(batch):
    """Unlike the fullest, their products have large low digits, which the reduction multiplies."""
    p, rng = batch.curve.p, random.Random(0)
    bits, digit = p.bit_length(), 30

    def nearly_full(shift=0):
        dents = sum(rng.getrandbits(20) << digit * i for i in range((bits - 2) // digit))
        return ((2 ** (bits - 1) - 1 << shift) - dents) >> shift

    # AVX2 shifts one factor by the bits that its digits have beyond the limbs.
    excess = -(64 * -(-bits // 64)) % digit
    values = [batch.element(nearly_full) for _ in range(300)]
    for factor in (batch.element(lambda: nearly_full(excess)) for _ in range(4)):
        assert batch("multiply", batch.stored(factor), values) == [v * factor % p for v in values]


@each_batch
def test_batched_doublings(batch):
    curve, p = batch.curve, batch.curve.p
    for count in COUNTS:
        values, doublings = batch.awkward(3 * count), 1 + count % 3
        results = batch("shift", doublings, values)
        assert len(results) == len(values)

        def affine(x, y, z):
            inverse = z not in (0, (0, 0)) and pow(z, -1, p)
            return (x * inverse**2 % p, y * inverse**3 % p) if inverse else None

        for i in range(0, len(values), 3):
            expected = curve.multiply(2**doublings, affine(*values[i : i + 3]))
            assert affine(*results[i : i + 3]) == expected


@each_batch
def test_batched_equations(batch):
    curve = batch.curve
    for count in COUNTS:
        values = [*batch.awkward(2 * count), *curve.generator]
        points = zip(values[::2], values[1::2], strict=True)
        sides = [(y * y - (x * x + curve.a) * x - curve.b) % curve.p for x, y in points]
        assert batch("sides", 0, values) == sides


@each_batch
def test_batched_products_and_powers(batch):
    p = batch.curve.p
    for count in COUNTS:
        factor, *values = batch.awkward(count + 1)
        products = [value * factor % p for value in values]
        assert batch("multiply", batch.stored(factor), values) == products
        if not batch.in_g2:  # whose roots are taken in F_p
            exponent = p // 4 if count < 10 else count
            assert batch("raise", exponent, values) == [pow(v, exponent, p) for v in values]


@pytest.mark.parametrize(
    ("value", "count"), [*zip(VECTOR_CODES, (1, 2, 3, 4), strict=True), ("", 4)]
)
def test_the_environment_bounds_the_vector_code(root, value, count):
    codes = subprocess.check_output(
        [build(root, "calculator")], input="bls12-381 codes", env=with_vector_code(value), text=True
    )
    assert codes.split() == list(filter(processor_runs, VECTOR_CODES[:count]))


def test_an_unknown_vector_code_is_refused_with_the_known_ones():
    program = (
        "import optimsm.workloads as w, optimsm; optimsm.Engine(w.Bases('bn254').points(1), 'cpu')"
    )
    result = subprocess.run(
        [sys.executable, "-c", program],
        env=with_vector_code("AVX2"),
        capture_output=True,
        text=True,
        check=False,
    )
    message = "OPTIMSM_VECTOR_CODE is 'AVX2': choose from scalar, avx2, avx512f, avx512ifma"
    assert f"InputError: {message}" in result.stderr
