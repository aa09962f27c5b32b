"""Point preparation: the endomorphism must multiply by its eigenvalue, and negation negate."""

import itertools
import random

import cocotb
import pytest

import seed_model
import tower_model
from affine import random_points
from bench_groups import RADIX_BITS, groups
from card_form import (
    SEED_BETA,
    TOWER_TABLE_BITS,
    coord_bits,
    decode_prepared,
    entry_bits,
    form,
    pack_signed,
    pack_tower,
    part_count,
    table_entries,
    unpack_signed,
    unpack_tower,
)
from cross_model import extreme
from pipeline import pack, stream, tick, unpack
from rtl_bench import bench_curve, bench_form, simulate

TWIN = "^(?!.*real_)"  # the tests that need none of the real block's registers
LATENCY = {"seed": 12, "tower": 2, "integer": 52}


async def prepare_all(dut, group, cases):
    """The point_o for each (entry, endo, negate). Without HasG2, g2_i is set to be ignored."""
    dut.g2_i.value = part_count(group) == 3 or not int(dut.HasG2.value)
    inputs = [dict(zip(("point_i", "endo_i", "negate_i"), case, strict=True)) for case in cases]
    return await stream(dut, inputs, dut.point_o, LATENCY[form(group)])


@cocotb.test()
async def every_combination(dut):
    for group in groups(dut):
        cases = []
        for point in [group.generator, *random_points(group, 15)]:
            images = (point, group.multiply(group.eigenvalue, point))
            for endo, minus in itertools.product((0, 1), repeat=2):
                ports = [(entry, endo, minus) for entry in table_entries(group, point)]
                cases.append((ports, group.negate(images[endo]) if minus else images[endo]))
        random.shuffle(cases)

        parts = iter(await prepare_all(dut, group, [each for ports, _ in cases for each in ports]))
        for ports, point in cases:
            assert decode_prepared(group, [next(parts) for _ in ports]) == point


@cocotb.test()
async def gives_the_parity_of_what_it_applied(dut):
    has_g2 = int(dut.HasG2.value)
    cases = [
        {name: random.getrandbits(1) for name in ("g2_i", "endo_i", "negate_i")} for _ in range(100)
    ]
    expected = [case["g2_i"] & has_g2 ^ case["endo_i"] ^ case["negate_i"] for case in cases]
    assert await stream(dut, cases, dut.parity_o, LATENCY[bench_form()]) == expected


@cocotb.test()
async def real_parity_shows_a_flip_in_the_register_that_negates(dut):
    group, latency = groups(dut)[0], LATENCY[bench_form()]
    (entry,) = table_entries(group, group.generator)
    await stream(dut, [{"g2_i": 0, "point_i": entry, "endo_i": 0, "negate_i": 0}], dut.parity_o, 1)
    dut.negate_q.value = 1
    for _ in range(latency - 1):
        await tick(dut)
    assert decode_prepared(group, [int(dut.point_o.value)]) == group.negate(group.generator)
    assert dut.parity_o.value


def exact_result(curve, word, endo, negate):
    x, y = unpack(word, entry_bits(curve) // 2, 2)
    if form(curve) == "tower":
        x, y = unpack_tower(x, TOWER_TABLE_BITS), unpack_tower(y, TOWER_TABLE_BITS)
        for _ in range(endo * (1 if part_count(curve) == 1 else 2)):
            x = tower_model.times_w(x)
        return pack_tower(x), pack_tower([-value for value in y] if negate else y)
    if form(curve) == "seed":
        x, y = unpack_signed(x, 64, 6), unpack_signed(y, 64, 6)
        if endo == (part_count(curve) == 1):
            x = seed_model.fold(seed_model.multiply(x, SEED_BETA), below=0)
        y = [-value for value in y] if negate else y
        return pack_signed(seed_model.divide(x, 16), 64), pack_signed(y, 64)
    p, size, radix = curve.p, 2 ** coord_bits(curve), 2 ** RADIX_BITS[bench_curve().name]
    x = x % size * (bench_curve().glv.beta ** endo * radix % p)
    x = (x + x * -pow(p, -1, radix) % radix * p) // radix
    return x, (p - y if negate else y) % size


def extreme_entry(curve):
    if form(curve) == "tower":
        halves = [[extreme(bits) for bits in TOWER_TABLE_BITS] for _ in range(2)]
        return pack([pack_tower(half, TOWER_TABLE_BITS) for half in halves], 256)
    return pack(random.choices((2**63, 2**63 - 1, 2**64 - 1, 0), k=entry_bits(curve) // 64), 64)


@cocotb.test()
async def any_bits_give_the_exact_bits(dut):
    """These are no points. The twin and the real block must both equal the model."""
    for group in groups(dut):
        words = [extreme_entry(group) for _ in range(200)]
        words += [random.getrandbits(entry_bits(group)) for _ in range(100)]
        cases = [(word, random.getrandbits(1), random.getrandbits(1)) for word in words]
        expected = [pack(exact_result(group, *case), coord_bits(group)) for case in cases]
        assert await prepare_all(dut, group, cases) == expected


@pytest.mark.parametrize(
    ("curve", "g2"),
    [
        ("bls12-381", 1),
        ("bn254", 1),
        ("bls12-377", 0),
        pytest.param("bls12-381", 0, marks=pytest.mark.full),
        pytest.param("bn254", 0, marks=pytest.mark.full),
    ],
)
def test_twin(curve, g2):
    simulate("ec_prepare", __name__, curve=curve, parameters={"HasG2": f"1'b{g2}"}, tests=TWIN)


@pytest.mark.full
@pytest.mark.parametrize("exact", [False, True])
def test_integers_of_256_bits(exact):
    simulate(
        "ec_prepare",
        __name__,
        curve="bn254",
        form="integer",
        exact=exact,
        tests=None if exact else TWIN,
    )


@pytest.mark.parametrize(
    ("curve", "g2"),
    [
        ("bls12-381", 1),
        ("bn254", 1),
        pytest.param("bls12-381", 0, marks=pytest.mark.long),
        pytest.param("bn254", 0, marks=pytest.mark.long),
        pytest.param("bls12-377", 0, marks=pytest.mark.long),
    ],
)
def test_real_preparation(curve, g2):
    simulate("ec_prepare", __name__, curve=curve, parameters={"HasG2": f"1'b{g2}"}, exact=True)
