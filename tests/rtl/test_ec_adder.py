"""The adder and its twin, with one part a cycle and a latency of exactly 128."""

import random
import subprocess
from itertools import islice

import cocotb
import pytest

from affine import random_points
from bench_groups import RADIX_BITS, groups
from card_form import (
    TOWER_BITS,
    coord_bits,
    decode_parts,
    form,
    pack_signed,
    pack_tower,
    part_codes,
    part_count,
    point_parts,
)
from cross_model import FORMS, extreme
from pipeline import pack, stream, unpack
from rtl_bench import bench_curve, simulate

LATENCY = 128


async def add_all(dut, cases):
    """The parts of the sum for each (group, a, b), which follow each other without a gap."""
    has_g2 = int(dut.HasG2.value)
    inputs = [
        {"part_i": code if has_g2 else random.getrandbits(2), "a_i": left, "b_i": right}
        for _, a, b in cases
        for code, left, right in zip(part_codes(len(a)), a, b, strict=True)
    ]
    parts = iter(await stream(dut, inputs, dut.sum_o, LATENCY))
    return [list(islice(parts, part_count(group))) for group, _, _ in cases]


async def check_points(dut, cases):
    """Adds in a random order, so that the groups are mixed, and returns each group's sums."""
    random.shuffle(cases)
    sums = {group: [] for group in groups(dut)}
    for (group, a, b), total in zip(cases, await add_all(dut, cases), strict=True):
        expected = group.add(decode_parts(group, a), decode_parts(group, b))
        assert decode_parts(group, total) == expected
        sums[group].append(total)
    return sums


@cocotb.test()
async def doubling_cancelling_and_infinity(dut):
    cases = []
    for group in groups(dut):
        for p in random_points(group, 8):
            for pair in [(p, p), (p, group.negate(p)), (p, None), (None, p), (None, None)]:
                for scale in (1, None):
                    cases.append((group, *(point_parts(group, each, scale) for each in pair)))
    await check_points(dut, cases)


@cocotb.test()
async def sums_of_sums(dut):
    values = {g: [point_parts(g, point) for point in random_points(g, 128)] for g in groups(dut)}
    for _ in range(3):
        cases = [(g, *own[k : k + 2]) for g, own in values.items() for k in range(0, len(own), 2)]
        values = await check_points(dut, cases)


def exact_integer_sum(curve, a, b):
    """Renes, Costello and Batina's sum, with the factor that Montgomery's reductions leave."""
    bits, b3 = coord_bits(curve), 3 * curve.b
    (x1, y1, z1), (x2, y2, z2) = unpack(a, bits, 3), unpack(b, bits, 3)
    xy, yz, xz, xx = x1 * y2 + x2 * y1, y1 * z2 + y2 * z1, b3 * (x1 * z2 + x2 * z1), 3 * x1 * x2
    plus, minus = y1 * y2 + b3 * z1 * z2, y1 * y2 - b3 * z1 * z2
    total = xy * minus - yz * xz, plus * minus + xx * xz, yz * plus + xx * xy
    factor = pow(4, -RADIX_BITS[bench_curve().name], curve.p)
    return pack([value * factor % curve.p for value in total], bits)


def exact_sum(curve, a, b):
    if form(curve) == "integer":
        return [exact_integer_sum(curve, *a, *b)]
    model, bits = FORMS[form(curve)], coord_bits(curve)
    a, b = (
        zip(*(map(model.unpack, unpack(part, bits, 3)) for part in p), strict=True) for p in (a, b)
    )
    return [pack(map(model.pack, part), bits) for part in zip(*model.add(a, b), strict=True)]


def extreme_coordinate(curve):
    if form(curve) == "tower":
        return pack_tower([extreme(bits) for bits in TOWER_BITS])
    if form(curve) == "seed":
        values = random.choice([(-(2**63), 2**63 - 1), (-(2**63),), (-(2**63), -1, 0, 1)])
        return pack_signed(random.choices(values, k=6), 64)
    return random.choice([0, 1, curve.p - 1, curve.p, 2 ** coord_bits(curve) - 1])


def random_coordinate(curve):
    return random.getrandbits(coord_bits(curve))


def any_parts(group, coordinate):
    return [
        pack([coordinate(group) for _ in range(3)], coord_bits(group))
        for _ in range(part_count(group))
    ]


async def check_bits(dut, cases):
    assert await add_all(dut, cases) == [exact_sum(*case) for case in cases]


@cocotb.test()
async def any_bits_give_the_exact_bits(dut):
    """These are no points. The twin and the real adder must both equal the model."""
    makers = [extreme_coordinate] * 120 + [random_coordinate] * 40
    cases = [(g, any_parts(g, make), any_parts(g, make)) for g in groups(dut) for make in makers]
    random.shuffle(cases)
    await check_bits(dut, cases)


@cocotb.test()
async def operands_that_repeat(dut):
    """The twin does not add again what it has just added. One part at a time changes, or none."""
    operands = {g: [any_parts(g, lambda _: 0) for _ in range(2)] for g in groups(dut)}
    cases = []
    for group in random.choices(groups(dut), k=100):
        if random.getrandbits(1):
            part = random.randrange(part_count(group))
            random.choice(operands[group])[part] = any_parts(group, random_coordinate)[0]
        cases.append((group, *map(list, operands[group])))
    await check_bits(dut, cases)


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
    simulate("ec_adder", __name__, curve=curve, parameters={"HasG2": f"1'b{g2}"})


@pytest.mark.parametrize(
    "exact",
    [pytest.param(False, marks=pytest.mark.full), pytest.param(True, marks=pytest.mark.long)],
)
def test_integers_of_256_bits(exact):
    simulate("ec_adder", __name__, curve="bn254", form="integer", exact=exact)


@pytest.mark.parametrize(
    ("curve", "g2"),
    [
        pytest.param("bls12-381", 1, marks=pytest.mark.full),
        pytest.param("bn254", 1, marks=pytest.mark.full),
        pytest.param("bls12-381", 0, marks=pytest.mark.long),
        pytest.param("bn254", 0, marks=pytest.mark.long),
        pytest.param("bls12-377", 0, marks=pytest.mark.long),
    ],
)
def test_real_adder(curve, g2):
    simulate("ec_adder", __name__, curve=curve, parameters={"HasG2": f"1'b{g2}"}, exact=True)


def test_a_form_without_g2_refuses_it(capfd):
    with pytest.raises(subprocess.CalledProcessError):
        simulate("ec_adder", __name__, curve="bls12-377", parameters={"HasG2": "1'b1"})
    assert "this form of the field has no G2" in capfd.readouterr().err
