"""The 32-bit field against Python's integers: as the emulator has it, and as PTX."""

import ctypes
import random
from itertools import product
from pathlib import Path

import pytest
from ptx import WORD, Kernel

from codegen.curves import curves
from codegen.host_curves import type_name
from nvcc import NVCC, NVCC_NAME, compile_with

SOURCE = Path(__file__).with_name("field_ops.cu")
each_curve = pytest.mark.parametrize("curve", curves().values(), ids=curves())


def bound(curve):
    return 2 * curve.p if 5 * curve.p <= WORD ** (2 * curve.limbs) else curve.p


def operands(curve, count):
    """Yields four operands at a time: the range's ends, then words that make or stop a carry."""
    rng, p, top = random.Random(curve.id), curve.p, bound(curve)
    edges = [x % top for x in (0, 1, p - 1, p, top - 1, 2 ** (top.bit_length() - 1) - 1)]
    yield from ((a, b, a, b) for a, b in product(edges, repeat=2))

    def value():
        choices = [0, 1, WORD // 2, WORD - 2, WORD - 1, WORD - 1, rng.randrange(WORD)]
        words = rng.choices(choices, k=2 * curve.limbs)
        sparse = sum(word * WORD**i for i, word in enumerate(words)) % 2 ** (top.bit_length() - 1)
        return rng.choice([sparse, top - 1 - sparse, rng.randrange(top)])

    yield from ([value() for _ in range(4)] for _ in range(count))


def check(curve, field_ops, count):
    size, p = 2 * curve.limbs, curve.p
    unscale = pow(WORD**size, -1, p)
    for a, b, c, d in operands(curve, count):
        words = field_ops([x // WORD**i % WORD for x in (a, b, c, d) for i in range(size)])
        results = [sum(words[k * size + i] * WORD**i for i in range(size)) for k in range(6)]
        expected = [a + b, a - b, -a, *(x * unscale for x in (a * b, a * b + c * d, a * a))]
        assert [x % p for x in results] == [x % p for x in expected]
        assert max(results) < bound(curve)


@each_curve
def test_with_the_twin_of_the_carry_chains(curve, tmp_path):
    library = tmp_path / "field_ops.so"
    flags = ["-shared", "-fPIC", "-x", "c++", f"-DCURVE={type_name(curve)}"]
    compile_with("c++", *flags, SOURCE, "-o", library)
    function = ctypes.CDLL(library).field_ops

    def field_ops(words):
        output = (ctypes.c_uint32 * (12 * curve.limbs))()
        function((ctypes.c_uint32 * len(words))(*words), output)
        return list(output)

    check(curve, field_ops, 1000)


@pytest.mark.full
@each_curve
def test_with_the_ptx_that_nvcc_emits(curve, tmp_path, require):
    require(NVCC, NVCC_NAME)
    ptx = tmp_path / "field_ops.ptx"
    compile_with(NVCC, "-ptx", "-arch=sm_80", f"-DCURVE={type_name(curve)}", SOURCE, "-o", ptx)
    check(curve, Kernel(ptx.read_text()), 100)
