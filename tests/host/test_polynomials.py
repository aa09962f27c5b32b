"""The transforms and the quotient against Python's integers, through polynomials.cpp."""

import os
import random
import struct
import subprocess
from enum import IntEnum
from functools import cache
from itertools import count, pairwise, product
from pathlib import Path

import pytest
from programs import build

from reference import CURVES

FLAGS = set(Path("/proc/cpuinfo").read_text(encoding="utf-8").split())
CODES = ["scalar", *(code for code in ("avx2", "avx512f", "avx512ifma") if code in FLAGS)]
PROVERS = ["bn254", "bls12-381"]
FIELDS = [*PROVERS, "mnt4-298"]


class Form(IntEnum):
    COEFFICIENTS, VALUES, COSET = range(3)


class Program:
    def __init__(self, path, codes):
        self.path, self.codes = path, codes

    def run(self, code, *words, data=b""):
        environment = os.environ | {"OPTIMSM_VECTOR_CODE": code}
        command = [self.path, *map(str, words)]
        return subprocess.run(
            command, input=data, capture_output=True, env=environment, check=False
        )

    def ask(self, command, name, *words, data):
        """The output, which every code must agree on."""
        codes = self.codes if name in PROVERS else ["scalar"]
        runs = {code: self.run(code, command, name, *words, data=data) for code in codes}
        for code, done in runs.items():
            assert (done.returncode, done.stderr) == (0, b""), code
        assert [code for code in codes if runs[code].stdout != runs["scalar"].stdout] == []
        return runs["scalar"].stdout


@pytest.fixture(scope="module", params=["plain", pytest.param("asan", marks=pytest.mark.long)])
def program(root, request):
    codes = CODES if request.param == "plain" else ["scalar"]
    return Program(build(root, "polynomials", request.param), codes)


def width(r):
    return (r.bit_length() + 63) // 64 * 8


def encoded(r, values):
    size = width(r)
    return b"".join(value.to_bytes(size, "little") for value in values)


def decoded(r, data):
    size = width(r)
    return [int.from_bytes(data[i : i + size], "little") for i in range(0, len(data), size)]


@cache
def points(r, size, form):
    """Where the values of that form are taken. The root is the one that snarkjs chooses."""
    non_residue = next(k for k in count(2) if pow(k, r // 2, r) != 1)
    psi = pow(non_residue, (r - 1) // (2 * size), r)
    found, omega = [psi if form == Form.COSET else 1], psi * psi % r
    while len(found) < size:
        found.append(found[-1] * omega % r)
    return found


def value_at(r, form, elements, z):
    """By Horner's rule, or by Lagrange's formula for a `z` that is none of the form's points."""
    total, denominator, size = 0, 1, len(elements)
    if form == Form.COEFFICIENTS:
        for coefficient in reversed(elements):
            total = (total * z + coefficient) % r
        return total
    for x, value in zip(points(r, size, form), elements, strict=True):
        total = (total * (z - x) + value * x % r * denominator) % r
        denominator = denominator * (z - x) % r
    sign = -1 if form == Form.COSET else 1
    return total * (sign * pow(z, size, r) - 1) * pow(size * denominator, -1, r) % r


@cache
def matrix(r, size, form):
    """Row i has the powers of point i."""
    return [[pow(x, k, r) for k in range(size)] for x in points(r, size, form)]


def naive(r, source, target, elements):
    def apply(rows, vector):
        return [sum(map(int.__mul__, row, vector)) % r for row in rows]

    size = len(elements)
    if source != Form.COEFFICIENTS:
        # The inverse of x^k is x^(2 size - k), which is ±x^(size - k).
        scale, sign = pow(size, -1, r), -1 if source == Form.COSET else 1
        first, *others = apply(zip(*matrix(r, size, source), strict=True), elements)
        elements = [first * scale % r, *(sign * each * scale % r for each in reversed(others))]
    return elements if target == Form.COEFFICIENTS else apply(matrix(r, size, target), elements)


def samples(r, size):
    """Uniform elements, then those with the largest digits and sums, and with none."""
    rng, ones = random.Random(size), 2 ** (r.bit_length() - 1) - 1
    uniform = [rng.randrange(r) for _ in range(size)]
    mixed = rng.choices([0, 1, r - 1, ones], k=size)
    return [uniform, mixed, [r - 1] * size, [0] * size]


@pytest.mark.parametrize("name", FIELDS)
@pytest.mark.parametrize("size", [2**k for k in range(8)])
def test_each_transform_equals_the_naive_one(program, name, size):
    r = CURVES[name].r
    batch = samples(r, size)
    data = b"".join(encoded(r, elements) for elements in batch)
    for source, target in product(Form, Form):
        got = program.ask("transform", name, size, 2, source, target, data=data)
        want = [value for elements in batch for value in naive(r, source, target, elements)]
        assert decoded(r, got) == want, (source, target)


@pytest.mark.parametrize(
    ("name", "bits", "kinds"),
    [*product(FIELDS, range(8, 13), [3]), ("bn254", 15, 1), ("bls12-381", 17, 1)],
)
def test_a_large_transform_keeps_the_value_at_a_random_point(program, name, bits, kinds):
    """Any wrong element would change that value.

    From 2^11 there are threads, and several blocks in a strip. At 2^17 the lanes run out of room
    for the second time.
    """
    r, size = CURVES[name].r, 2**bits
    z, batch = random.Random(0).randrange(r), samples(r, size)[:kinds]
    want = [value_at(r, Form.VALUES, elements, z) for elements in batch]
    known = {Form.VALUES: b"".join(encoded(r, elements) for elements in batch)}
    tour = [Form.VALUES, Form.COSET, Form.COEFFICIENTS, Form.VALUES]
    tour += reversed(tour[:-1]) if kinds > 1 else []
    for threads, (source, target) in enumerate(pairwise(tour), 1):
        got = program.ask("transform", name, size, threads, source, target, data=known[source])
        if target not in known:
            elements = decoded(r, got)
            parts = (elements[i : i + size] for i in range(0, len(elements), size))
            assert max(elements) < r and [value_at(r, target, part, z) for part in parts] == want
        assert got == known.setdefault(target, got)


@pytest.mark.parametrize("name", PROVERS)
def test_a_domain_has_the_widest_code_that_is_allowed(program, name):
    for code in program.codes:
        assert program.run(code, "code", name, 64).stdout.decode() == code
        assert program.run(code, "code", name, 32).stdout == b"scalar"


@pytest.mark.parametrize("size", [0, 3, 2**28])
def test_a_size_without_roots_is_refused(program, size):
    assert f"no domain of size {size}" in program.run("", "code", "bn254", size).stderr.decode()


def test_a_part_of_a_polynomial_is_refused(program):
    done = program.run("", "transform", "bn254", 4, 1, Form.VALUES, Form.COSET, data=bytes(32 * 5))
    assert b"not whole polynomials of 4" in done.stderr


@pytest.mark.parametrize("target", [Form.COSET, Form.COEFFICIENTS])
def test_a_cancelled_transform_stops_and_wipes_its_buffers(program, target):
    r = CURVES["bn254"].r
    data = encoded(r, samples(r, 4096)[0])
    done = program.run("", "cancel", "bn254", 4096, 2, Form.VALUES, target, data=data)
    assert done.returncode == 1 and b"cancel" in done.stderr


def circuit(r, size):
    """A witness and shuffled terms, in which each kind of coefficient meets each kind of value."""
    rng = random.Random(size)
    small = [1, 2, 2**31 - 1]
    edges = [0, *small, 2**31, 2**63, 2**64 - 1, 2**64, 2**128, 2**192]
    witness = [*edges, *(-x % r for x in edges), *(rng.randrange(r) for _ in range(8))]
    coefficients = [[1, r - 1], [*small, *(r - x for x in small)], witness]
    variables = [range(2), range(7), range(len(witness))]
    terms = [
        (side, row, rng.choice(some_variables), rng.choice(some_coefficients))
        for side, row in product(range(2), range(size))
        for some_variables, some_coefficients in [(rng.choice(variables), rng.choice(coefficients))]
        for _ in range(rng.choice([0, 1, 1, 2, 5]))
    ]
    # The largest sums of each kind, and more coefficients than the reader remembers.
    terms += [(0, 0, witness.index(2**64 - 1), r - small[-1])] * 300
    terms += [(1, size - 1, witness.index(r - 1), r - 2**40 - k) for k in range(5000)]
    rng.shuffle(terms)
    return witness, [term for term in terms if any(term)]


def records(r, terms):
    return [struct.pack("<3I", *place) + encoded(r, [(c << 512) % r]) for *place, c in terms]


@pytest.mark.parametrize("name", PROVERS)
@pytest.mark.parametrize("size", [1, 2, 32, 64, 128, 2048])
def test_the_quotient_with_every_kind_of_term(program, name, size):
    r = CURVES[name].r
    witness, terms = circuit(r, size)
    a, b = sides = [0] * size, [0] * size
    for side, row, variable, coefficient in terms:
        sides[side][row] = (sides[side][row] + coefficient * witness[variable]) % r
    c = [x * y % r for x, y in zip(a, b, strict=True)]

    data = encoded(r, witness) + b"".join(records(r, terms))
    h = decoded(r, program.ask("quotient", name, size, 3, len(witness), data=data))
    assert len(h) == size
    for i in random.Random(0).sample(range(size), 128 if size == 128 else min(size, 32)):
        x, y, z = (value_at(r, Form.VALUES, p, points(r, size, Form.COSET)[i]) for p in (a, b, c))
        assert h[i] == (x * y - z) % r


def test_a_circuit_without_terms_has_a_quotient_of_zeros(program):
    assert program.ask("quotient", "bn254", 64, 1, 1, data=bytes(32)) == bytes(32 * 64)


@pytest.mark.parametrize("name", PROVERS)
def test_a_circuit_gives_back_its_terms_but_for_the_zeros(program, name):
    r = CURVES[name].r
    witness, terms = circuit(r, 512)
    data = encoded(r, witness) + b"".join(records(r, terms))
    want = sorted(records(r, [term for term in terms if term[-1]]))
    assert len(want) < len(terms)
    for code in program.codes:
        got = program.run(code, "terms", name, 512, 1, len(witness), data=data).stdout
        assert sorted(got[i : i + 44] for i in range(0, len(got), 44)) == want
