"""The C++ pairing against py_ecc's, through pairing.cpp."""

import random
import struct
import subprocess

import pytest
from programs import build
from py_ecc import optimized_bls12_381, optimized_bn128

import provers_files as files
from reference import CURVES, G2

ORACLES = {"bn254": (optimized_bn128, 9), "bls12-381": (optimized_bls12_381, 1)}
"""py_ecc's module, and the integer that w^6 exceeds u by."""

each_curve = pytest.mark.parametrize("name", ORACLES)


@pytest.fixture(scope="module", params=["plain", pytest.param("asan", marks=pytest.mark.long)])
def product(root, request):
    """product(name, logarithms) pairs those multiples of the generators.

    It gives whether the product is one, and its coefficients of 1, w, ..., w^11 as py_ecc has them.
    """
    program = build(root, "pairing", request.param)

    def ask(name, logarithms):
        groups = g1, _ = CURVES[name], G2[f"{name}-g2"]
        memory = b"".join(
            files.encode(group, group.multiply(k % g1.r, group.generator), "montgomery")
            for pair in logarithms
            for group, k in zip(groups, pair, strict=True)
        )
        line = " ".join([name, *(f"{limb:x}" for (limb,) in struct.iter_unpack("<Q", memory))])
        done = subprocess.run([program], input=line, capture_output=True, text=True, check=True)
        is_one, *limbs = (int(word, 16) for word in done.stdout.split())

        size, data = files.width(g1.p), struct.pack(f"<{len(limbs)}Q", *limbs)
        stored = (int.from_bytes(data[i : i + size], "little") for i in range(0, len(data), size))
        values = (value * pow(256, -size, g1.p) for value in stored)
        coefficients = [0] * 12
        for power in (0, 3, 1, 4, 2, 5):
            real, imaginary = next(values), next(values)
            coefficients[power] = (real - ORACLES[name][1] * imaginary) % g1.p
            coefficients[power + 6] = imaginary % g1.p
        return bool(is_one), coefficients

    return ask


@each_curve
@pytest.mark.parametrize("count", [1, 3])
def test_a_product_equals_py_eccs(product, name, count):
    oracle, rng = ORACLES[name][0], random.Random(count)
    logarithms = [[rng.randrange(oracle.curve_order) for _ in range(2)] for _ in range(count)]
    want = oracle.FQ12.one()
    for a, b in logarithms:
        want *= oracle.pairing(oracle.multiply(oracle.G2, b), oracle.multiply(oracle.G1, a))
    assert product(name, logarithms) == (False, list(want.coeffs))


@each_curve
def test_the_generators_and_their_negatives(product, name):
    oracle = ORACLES[name][0]
    want = oracle.pairing(oracle.G2, oracle.G1)
    assert product(name, [(1, 1)]) == product(name, [(-1, -1)]) == (False, list(want.coeffs))
    assert product(name, [(1, -1)]) == (False, list(want.inv().coeffs))


@each_curve
@pytest.mark.parametrize(
    "logarithms",
    [[], [(0, 5)], [(5, 0)], [(0, 0)], [(6, 35), (-10, 21)], [(2, 3), (0, 1), (2, 3), (-1, 12)]],
    ids=["no pair", "G1's infinity", "G2's infinity", "both", "bilinear", "a repeated pair"],
)
def test_products_that_are_one(product, name, logarithms):
    assert product(name, logarithms) == (True, [1] + [0] * 11)
