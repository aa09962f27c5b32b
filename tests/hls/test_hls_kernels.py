"""The HLS kernels against Python's integers, through bench.cpp."""

import random
import subprocess
from functools import cache
from itertools import cycle, product

import pytest

from checksum import checksum
from codegen.curves import GLV_SHIFT, HALF_BITS, curves
from codegen.protocol import CONSTANTS, KERNELS, RECORDS, Card, profiles_of
from digits import DIGIT, digit_record

LANES, TILE_ROWS = CONSTANTS["lanes"], CONSTANTS["tile_rows"]
TILE = LANES * TILE_ROWS
WORD_BITS, SCALAR_BITS = CONSTANTS["word_bits"], 256
WINDOWS = range(CONSTANTS["min_window"], CONSTANTS["max_window"] + 1)
PARTS = (1, CONSTANTS["g2_parts"])  # by the argument `g2`
SLOT_WORDS = CONSTANTS["max_report_words"]
CARD_CURVES = {name: curve for name, curve in curves().items() if curve.card}


@pytest.fixture(params=CARD_CURVES)
def curve(request):
    return CARD_CURVES[request.param]


@cache
def built(root, curve_name):
    """Builds bench.cpp for a curve, and returns the program's path.

    It takes the lock of scripts/with-virtual-cards, which builds some of the same objects.
    """
    program = root / "build" / "csim" / curve_name / "bench"
    make = ["flock", root / "build" / "make.lock", "make", "-s", "-C", root, program]
    subprocess.run(make, check=True)
    return program


@pytest.fixture
def bench(curve, root, tmp_path):
    program = built(root, curve.name)

    def run(cases):
        """Each case is (kernel, arguments by name, memory, streamed words, expected words)."""
        path = tmp_path / "cases.txt"
        with path.open("w") as file:
            for kernel, arguments, *lists in cases:
                print(kernel, file=file)
                for values in ([arguments[name] for name in KERNELS[kernel]], *lists):
                    print(*(f"{value:x}" for value in (len(values), *values)), file=file)
        return subprocess.run([program, path], capture_output=True, text=True).stdout.strip()

    return run


def packed(values, bits):
    return sum(value << i * bits for i, value in enumerate(values))


def planes_of(mask, lane):
    planes = [plane for plane in range(mask.bit_length()) if mask >> plane & 1]
    return sorted(planes, key=lambda plane: plane < lane)


def halves(curve, scalar):
    """A scalar's two signed GLV halves, which are checked to fit and to give the scalar back."""
    glv, r = curve.glv, curve.r
    sign, k = (-1, r - scalar) if scalar > r // 2 else (1, scalar)
    q = [(k * reciprocal + 2 ** (GLV_SHIFT - 1)) >> GLV_SHIFT for reciprocal in glv.reciprocals]
    k1, k2 = (
        sign * (start - q[0] * u - q[1] * v) for start, u, v in zip((k, 0), *glv.basis, strict=True)
    )
    assert (glv.eigenvalue**2 + glv.eigenvalue + 1) % r == 0
    assert (k1 + k2 * glv.eigenvalue) % r == scalar
    assert max(abs(k1), abs(k2)) < 2 ** (HALF_BITS - 1)
    return k1, k2


def digit(half, position, window):
    """Booth's digit: the half rounded at bit `position`, less the half rounded a window higher."""
    here, above = ((2 * abs(half) >> low) + 1 >> 1 for low in (position, position + window))
    return (here - (above << window)) * (-1 if half < 0 else 1)


def scalar_case(curve, scalars, **job):
    job = {"first_scalar_tile": 0, "tiles": 1, "stride": job["window"], "offset": 0} | job
    job = {"iteration": 0, "aggregate": 1, "tag": 0xFEDCBA98, "g2": 0} | job
    split = [halves(curve, scalar) for scalar in scalars]
    rows = []
    blocks = list(zip(*(planes_of(job["plane_mask"], lane) for lane in range(LANES)), strict=True))
    for tile, planes, row in product(range(job["tiles"]), blocks, range(TILE_ROWS)):
        first = (job["first_scalar_tile"] + tile) * TILE + row * LANES
        digits = [
            digit(half, plane * job["stride"] + job["offset"], job["window"])
            for pair, plane in zip(split[first:][:LANES], planes, strict=True)
            for half in pair
        ]
        records = [digit_record(d, i % 2, job["iterations"]) for i, d in enumerate(digits)]
        rows.append(packed(records, DIGIT.bits))
    fields = {name: job[name] for name in ("tag", "iteration", "aggregate", "g2")}
    command = RECORDS["command"].pack(rows=len(rows) * PARTS[job["g2"]], **fields)
    memory = [packed(scalars[i : i + 2], SCALAR_BITS) for i in range(0, len(scalars), 2)]
    read = scalars[job["first_scalar_tile"] * TILE :][: job["tiles"] * TILE]
    trailer = RECORDS["trailer"].pack(scalar_checksum=checksum(read))
    return "scalar_reader", job, memory, [], [command, *rows, trailer]


def hard_scalars(curve, window, rng):
    """A tile: the ends of the range, ties of both roundings, and both extreme digits."""
    r, eigenvalue = curve.r, curve.glv.eigenvalue
    scalars = [0, 1, 2, r - 1, r - 2, r // 2 - 1, r // 2, r // 2 + 1]
    scalars += [eigenvalue * i // 2 + j for i in range(1, 5) for j in (-1, 0, 1)]
    for reciprocal in filter(None, curve.glv.reciprocals):
        quotient = rng.randrange(r // 2 * reciprocal >> GLV_SHIFT)
        tie = (2 * quotient + 1 << GLV_SHIFT - 1) // reciprocal
        scalars += [tie, tie + 1]
    for position in range(window - 1, 124, window):
        for half in (1 << position, (1 << position) - 1):
            scalars += [half, -half, half * eigenvalue, -half * eigenvalue]
    scalars += [rng.randrange(r) for _ in range(TILE - len(scalars))]
    return [scalar % r for scalar in scalars]


def digit_count(window):
    return -(-HALF_BITS // window)


@pytest.mark.parametrize("window", WINDOWS)
def test_the_oracles_digits_sum_to_the_half_and_reach_the_extreme(curve, window):
    seen = set()
    for scalar in hard_scalars(curve, window, random.Random(window)):
        for half in halves(curve, scalar):
            digits = [digit(half, i * window, window) for i in range(digit_count(window))]
            assert packed(digits, window) == half
            seen.update(digits)
    assert (min(seen), max(seen)) == (-(2 ** (window - 1)), 2 ** (window - 1))


def test_scalar_reader_on_every_window_and_iteration_count(bench, curve):
    cases = [
        scalar_case(
            curve,
            hard_scalars(curve, window, random.Random(window)),
            plane_mask=2 ** digit_count(window) - 1,
            window=window,
            iterations=iterations,
            iteration=iterations - 1,
        )
        for window, iterations in product(WINDOWS, range(1, CONSTANTS["max_iterations"] + 1))
        if 2 ** (window - 1) <= iterations << CONSTANTS["bucket_bits"]
    ]
    assert bench(cases) == "76 cases pass"


def test_scalar_reader_on_strides_masks_and_offsets(bench, curve):
    rng = random.Random(1)
    scalars = [rng.randrange(curve.r) for _ in range(4 * TILE)]
    jobs = [
        {"first_scalar_tile": 1, "tiles": 3, "plane_mask": 0b1010_0110, "window": 16},
        {"tiles": 2, "plane_mask": 0b11111, "window": 10, "stride": 30, "aggregate": 0},
        {"tiles": 2, "plane_mask": 0b1001, "window": 10, "stride": 30, "offset": 20},
        {"first_scalar_tile": 3, "plane_mask": 1, "window": 10, "stride": 130, "offset": 120},
        {"plane_mask": 0b1111111, "window": 9, "stride": 19, "offset": 10},
        {"plane_mask": 0b11, "window": 1, "stride": 126},
        {"tiles": 0, "plane_mask": 0, "window": 19},
    ]
    cases = [
        scalar_case(curve, scalars, iterations=1, g2=g2, **job) for job in jobs for g2 in (0, 1)
    ]
    assert bench(cases) == "14 cases pass"


@pytest.mark.parametrize("g2", [0, 1])
def test_point_reader_streams_the_planes_of_its_mask(bench, curve, g2):
    rng = random.Random(2)
    entry_bits = {"bn254": 512}.get(curve.name, 768)
    block = TILE_ROWS * PARTS[g2] * entry_bits // WORD_BITS
    tags = CONSTANTS["tag_rows"] * entry_bits // WORD_BITS
    cases = []
    # Fewer blocks than the reader asks for ahead, as many, and more.
    jobs = [
        (0, 0, 1, 0),
        (0, 1, 1, 1),
        (2, 1, 3, 5),
        (5, 3, 2, 3),
        (0, 1, 7, 127),
        (1, 3, 13, 0x1425),
    ]
    for values, lane in product(jobs, range(LANES)):
        tag = rng.getrandbits(32)
        job = dict(zip(KERNELS["point_reader"], (*values, tag, lane, g2), strict=True))
        first, tiles, planes, mask = values
        table = [rng.getrandbits(WORD_BITS) for _ in range((first + tiles * planes) * block)]
        visited = product(range(tiles), planes_of(mask, lane), range(block))
        expected = [
            table[(first + tile * planes + plane) * block + word] for tile, plane, word in visited
        ]
        cases.append(("point_reader", job, table, [], [packed([tag] * 2, 256)] * tags + expected))
    assert bench(cases) == "42 cases pass"


def writer_case(rng, slot, claimed, taken):
    """A report that claims one length, of which `taken` words must be stored and no more."""
    memory = [rng.getrandbits(WORD_BITS) for _ in range(CONSTANTS["report_slots"] * SLOT_WORDS)]
    fields = RECORDS["report"].unpack(rng.getrandbits(WORD_BITS)) | {"words": claimed}
    stream = [RECORDS["report"].pack(**fields), *(rng.getrandbits(WORD_BITS) for _ in range(taken))]
    stored = memory.copy()
    stored[slot * SLOT_WORDS : slot * SLOT_WORDS + taken] = stream[:taken]
    return "result_writer", {"slot": slot}, memory, stream, [*stored, stream[taken]]


def test_result_writer_stores_one_report_in_its_slot(bench, curve):
    rng = random.Random(3)
    cards = (Card.of(curve.name, name) for name in profiles_of(curve.name))
    lengths = cycle([SLOT_WORDS, *(card.report_words for card in cards)])
    slots = zip(range(CONSTANTS["report_slots"]), lengths, strict=False)
    assert bench([writer_case(rng, slot, words, words) for slot, words in slots]) == "16 cases pass"


def test_result_writer_keeps_a_false_length_within_the_slot(bench):
    rng = random.Random(4)
    lengths = {0: 1, 1: 1, SLOT_WORDS + 1: SLOT_WORDS, 255: SLOT_WORDS}
    assert bench([writer_case(rng, 3, *pair) for pair in lengths.items()]) == "4 cases pass"


def test_the_bench_notices_a_wrong_bit(bench):
    *case, expected = writer_case(random.Random(5), 0, 8, 8)
    expected[7] ^= 1 << 511
    assert bench([(*case, expected)]) == "case 0 of result_writer differs from word 7"


BARE_HEADER = """
#pragma once
namespace hls {
template <class T, int Depth = 0> struct stream;
template <class T> struct stream<T, 0> { T read(); void write(const T&); bool empty(); };
template <class T, int Depth> struct stream : stream<T, 0> {};
template <class T> struct burst_maxi {
  burst_maxi(T*);
  void read_request(size_t, unsigned), write_request(size_t, unsigned);
  T read();
  void write(const T&), write_response();
};
}
"""


def test_the_kernels_and_the_bench_need_only_cpp14_and_what_vitis_offers(root, tmp_path):
    built(root, "bls12-381")
    (tmp_path / "hls_stream.h").write_text(BARE_HEADER)
    (tmp_path / "hls_burst_maxi.h").touch()
    sources = [*(root / "hls").glob("*.cpp"), root / "tests" / "hls" / "bench.cpp"]
    (ap_int,) = (root / "build" / "hls4ml").glob("*/templates/vivado/ap_types")
    folders = [tmp_path, root / "hls", root / "build" / "generated" / "bls12-381"]
    flags = ["-std=c++14", "-pedantic-errors", "-fsyntax-only", "-isystem", ap_int]
    subprocess.run(
        ["g++", *flags, *(f"-I{folder}" for folder in folders), "-xc++", "-"],
        input="".join(f'#include "{source}"\n' for source in sources).encode(),
        check=True,
    )
