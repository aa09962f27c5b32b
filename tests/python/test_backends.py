"""The suite that all backends share: the kinds of input that have broken other MSM libraries.

A backend joins with a line in ROWS. Every base is a known multiple of the generator, so one
multiplication in the plain-Python reference gives the expected sum.
"""

import os
import random
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cache, reduce

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import optimsm
from gpus import KERNELS, gpu_count
from optimsm import workloads
from reference import G2, GROUPS


@dataclass(frozen=True)
class Row:
    backend: str
    curve: str
    size: int  # enough points to reach the backend's fast path
    windows: tuple | range  # each is tried with a table
    bare_windows: tuple | range  # and these without
    options: dict = field(default_factory=dict)  # more arguments of Engine
    examples: int = 10  # of the property test
    marks: tuple = ()
    kernels: str = ""  # $OPTIMSM_CUDA_KERNELS

    def __str__(self):
        options = (f"{k}={v}" for k, v in self.options.items())
        return "-".join(filter(None, [self.backend, self.curve, self.kernels, *options]))


CPU_WINDOWS = range(2, 25)
CPU_SIZES = {"bls12-381": 2200, "mnt4-753": 100}

ROWS = [
    *(Row("cpu", name, CPU_SIZES.get(name, 400), CPU_WINDOWS, CPU_WINDOWS) for name in GROUPS),
    Row("cpu", "bn254", 2200, (2, 19), (2, 19), {"threads": 1}),
    Row("cpu", "bn254", 2200, (2, 19), (2, 19), {"threads": 13}),
]

FULL, LONG = (pytest.mark.full,), (pytest.mark.long,)
SHARED_GPUS = {2: "points", 3: "iterations", 8: "slices"}
NEWER_GROUPS = (*G2, "pallas", "vesta", "grumpkin")
ALTERNATIVES = [
    *((name, kernels, {}) for name in ("bls12-381", "bn254") for kernels in KERNELS),
    *((name, "", {"fixed_work": True}) for name in ("bls12-381", "bn254")),
    ("bn254-g2", "spill", {}),
]

# 240 points are a tile and a part of another.
ROWS += [
    Row("sim", "bls12-381", 240, range(10, 20), (10, 13), examples=5, marks=FULL),
    Row("sim", "bn254", 240, (10, 16), (11,), {"devices": 3}, examples=3, marks=LONG),
    Row("sim", "bls12-377", 240, range(10, 20), (12,), examples=3, marks=LONG),
    Row("sim", "bn254", 240, range(10, 20), (12,), examples=3, marks=LONG),
    Row("sim", "bn254-g2", 30, (10, 18), (), examples=2, marks=FULL),
    Row("sim", "bn254-g2", 240, range(10, 20), (12, 19), examples=3, marks=LONG),
    Row("sim", "bn254-g2", 240, (10, 16), (11,), {"devices": 3}, examples=3, marks=LONG),
    Row("sim", "bls12-381-g2", 30, (10, 19), (), examples=2, marks=FULL),
    Row("sim", "bls12-381-g2", 240, range(10, 20), (12, 19), examples=3, marks=LONG),
    Row("sim", "bls12-381-g2", 30, (10, 16), (11,), {"profile": "small"}, examples=2, marks=LONG),
    Row("sim", "bls12-381", 30, (10, 19), (), {"profile": "large"}, examples=2, marks=FULL),
    Row(
        "sim", "bls12-381", 240, range(10, 20), (12,), {"profile": "large"}, examples=3, marks=LONG
    ),
    Row("sim", "bls12-381", 30, (19,), (), {"profile": "paper"}, examples=2, marks=LONG),
]
if "OPTIMSM_VIRTUAL_CARDS" in os.environ:  # tests/hardware runs this file that way
    ROWS.append(Row("fpga", "bn254", 240, (10,), (), {"window": 10}, examples=3))
    ROWS.append(Row("fpga", "bn254-g2", 30, (10,), (), {"window": 10}, examples=2))

ROWS += [
    Row("cuda-emu", "bls12-381", 150, (2, 3, 8, 16), (2, 7, 13)),
    Row("cuda-emu", "bn254", 100, (4, 24), (16,), marks=FULL),
    Row("cuda-emu", "bls12-377", 70, (9,), (8,), marks=FULL),
    Row("cuda-emu", "bls24-315", 70, (9,), (8,), marks=FULL),
    Row("cuda-emu", "mnt4-298", 70, (10,), (2,), marks=FULL),
    Row("cuda-emu", "mnt4-753", 12, (9,), (3,), examples=3, marks=LONG),
    *(Row("cuda-emu", name, 40, (9,), (3,), examples=3, marks=FULL) for name in NEWER_GROUPS),
    *(
        Row("cuda-emu", name, 34, (6,), (3,), options, 3, FULL, kernels)
        for name, kernels, options in ALTERNATIVES
    ),
    *(
        Row("cuda-emu", "bn254", 70, (2, 9), (3, 10), {"devices": n, "split": split}, marks=FULL)
        for n, split in SHARED_GPUS.items()
    ),
]
if gpu_count():
    ROWS += [Row("cuda", name, 2200, (2, 8, 13, 16, 24), (2, 11, 16, 22)) for name in GROUPS]
    ROWS += [Row("cuda", n, 2200, (6, 13), (7,), o, kernels=k) for n, k, o in ALTERNATIVES]


@pytest.fixture(autouse=True)
def chosen_kernels(request, monkeypatch):
    row = getattr(request.node, "callspec", None) and request.node.callspec.params.get("row")
    monkeypatch.setenv("OPTIMSM_CUDA_KERNELS", row.kernels if row else "")


def row_parameter(row, *values):
    return pytest.param(row, *values, id="-".join(map(str, (row, *values))), marks=row.marks)


each_row = pytest.mark.parametrize("row", [row_parameter(row) for row in ROWS])
each_table = pytest.mark.parametrize("precompute", [True, False], ids=["table", "bare"])


@cache
def powers_of_generator(curve):
    powers = [curve.generator]
    while len(powers) < curve.r.bit_length():
        powers.append(curve.add(powers[-1], powers[-1]))
    return powers


@cache
def times_generator(curve, logarithm):
    terms = (power for bit, power in enumerate(powers_of_generator(curve)) if logarithm >> bit & 1)
    return reduce(curve.add, terms, None)


@cache
def distinct_bases(curve, size):
    """Pairs of a logarithm and its point."""
    step = random.Random(curve.name).randrange(curve.r)
    bases, difference = [(1, curve.generator)], times_generator(curve, step)
    while len(bases) < size:
        logarithm, point = bases[-1]
        bases.append((logarithm + step, curve.add(point, difference)))
    return bases


INFINITY = (0, None)


def negated(curve, base):
    return -base[0], curve.negate(base[1])


class Case:
    """An engine of the row's backend on some bases, whose results are checked."""

    def __init__(self, row, bases=None, **options):
        self.curve = GROUPS[row.curve]
        bases = bases or distinct_bases(self.curve, row.size)
        self.logarithms = [logarithm for logarithm, _ in bases]
        points = [optimsm.Point(row.curve, *(point or (None, None))) for _, point in bases]
        self.engine = optimsm.Engine(points, row.backend, **row.options | options)
        assert self.engine.stats.backend == row.backend

    def expected(self, scalars, offset=0):
        pairs = zip(scalars, self.logarithms[offset : offset + len(scalars)], strict=True)
        point = times_generator(self.curve, sum(k * log for k, log in pairs) % self.curve.r)
        return optimsm.Point(self.curve.name, *(point or (None, None)))

    def check(self, scalars, offset=0):
        assert self.engine.msm(scalars, offset=offset) == self.expected(scalars, offset)


def uniform(row, count=None, seed=0):
    rng, r = random.Random(seed), GROUPS[row.curve].r
    return [rng.randrange(r) for _ in range(row.size if count is None else count)]


@each_row
@each_table
def test_every_kind_of_scalars(row, precompute):
    case = Case(row, precompute=precompute)
    for kind in workloads.KINDS:
        case.check(list(workloads.scalars(row.curve, row.size, kind)))
    case.check([0] * row.size)
    case.check([1] * row.size)
    case.check(random.Random(1).choices([0, 1, case.curve.r - 1], k=row.size))


@each_row
@each_table
def test_short_and_odd_sizes_at_any_offset(row, precompute):
    case = Case(row, precompute=precompute)
    for count in (0, 1, 2, 7, 31, 33, 65, row.size - 1):
        if count <= row.size:
            case.check(uniform(row, count, count))
            case.check(uniform(row, count, count), offset=row.size - count)


@each_row
@pytest.mark.parametrize("size", [1, 2, 33])
def test_fewer_points_than_devices_or_threads(row, size):
    Case(row, distinct_bases(GROUPS[row.curve], size)).check(uniform(row, size))


@each_row
@each_table
def test_infinity_among_the_bases(row, precompute):
    rng = random.Random(2)
    bases = [rng.choice([base, INFINITY]) for base in distinct_bases(GROUPS[row.curve], row.size)]
    case = Case(row, bases, precompute=precompute)
    case.check(uniform(row))
    case.check([1] * row.size)
    case.check(uniform(row, 5))
    Case(row, [INFINITY] * row.size, precompute=precompute).check(uniform(row))


@each_row
@each_table
def test_equal_and_opposite_points_meet_in_a_bucket(row, precompute):
    curve, (k,) = GROUPS[row.curve], uniform(row, 1)
    base, pairs = distinct_bases(curve, 2)[1], row.size // 2
    doubling = Case(row, [base] * row.size, precompute=precompute)
    doubling.check([k] * row.size)
    doubling.check([k, k])
    doubling.check([k, curve.r - k] * pairs)
    doubling.check(uniform(row))

    bases = [each for b in distinct_bases(curve, pairs) for each in (b, negated(curve, b))]
    cancelling = Case(row, bases, precompute=precompute)
    cancelling.check([k] * len(bases))
    cancelling.check([each for k in uniform(row, pairs) for each in (k, k)][:-1])


def extreme_scalars(curve, window):
    """Digits at and beside +-2^(window - 1) in every position, and the edges of the split."""
    r, half = curve.r, 1 << window - 1
    bits = 125 if curve.eigenvalue else r.bit_length() - 2
    every_digit = sum(1 << position for position in range(0, bits, window))
    every_other = sum(1 << position for position in range(0, bits, 2 * window))
    parts = [digit * every_digit for digit in (1, half - 1, half, half + 1, 2 * half - 1)]
    parts += [half * every_other, (2 * half * (half - 1) + half) * every_other]
    parts = [part % 2**bits for part in parts] + [half, 2**bits - 1]
    weight = curve.eigenvalue or 0
    scalars = [part * factor for part in parts for factor in (1, weight, 1 + weight, 1 - weight)]
    scalars += [r // 2, r // 2 - 1, weight // 2, weight // 2 + 1, weight + 1, r // 2 - weight // 2]
    return [sign * scalar % r for scalar in scalars for sign in (1, -1)]


@pytest.mark.parametrize(
    ("row", "window", "table"),
    [
        row_parameter(row, window, table)
        for row in ROWS
        for table, windows in (("table", row.windows), ("bare", row.bare_windows))
        for window in windows
    ],
)
def test_extreme_digits_at_every_window(row, window, table):
    curve = GROUPS[row.curve]
    scalars = extreme_scalars(curve, window)
    # Wide scalars among them, or a backend may narrow the window to suit the short ones.
    scalars += uniform(row, len(scalars), window)
    bases = distinct_bases(curve, len(scalars))
    case = Case(row, bases, window=window, precompute=table == "table")
    assert case.engine.stats.plan.window == window
    case.check(scalars)


@each_row
def test_any_mixture_of_related_points_and_scalars(row):
    curve = GROUPS[row.curve]
    r = curve.r
    # One point's multiples in a table, and its images, coincide with others of these.
    logarithms = [0, 1, 2, 3, 2**8, 2**10, 2**16, curve.eigenvalue or 5]
    pool = [(log, times_generator(curve, log)) for log in logarithms]
    pool += [negated(curve, base) for base in pool]
    case = Case(row, random.Random(3).choices(pool, k=row.size))
    scalar = st.one_of(
        st.sampled_from(extreme_scalars(curve, 8)),
        st.integers(-3, 3).map(lambda k: k % r),
        st.builds(
            lambda seed, bits: random.Random(seed).getrandbits(bits) % r,
            st.integers(0, 2**32),
            st.integers(1, r.bit_length()),
        ),
    )

    @settings(max_examples=row.examples)
    @given(st.lists(scalar, min_size=1, max_size=40), st.integers(0, row.size // 2))
    def check(values, offset):
        case.check(random.Random(offset).choices(values, k=row.size - offset), offset)

    with case.engine:  # Hypothesis keeps `check`, and so the engine
        check()


@each_row
def test_a_batch_of_unequal_msms(row):
    case = Case(row)
    batch = [uniform(row), [], [1] * row.size, uniform(row, 3), [0] * 9, uniform(row, seed=1)]
    assert case.engine.msm_batch(batch) == [case.expected(scalars) for scalars in batch]


@each_row
@pytest.mark.parametrize("planes", [0.6, 2.5])
def test_a_batch_larger_than_the_memory(row, planes):
    """With less than one plane of memory, not even the points fit at once."""
    curve, size = GROUPS[row.curve], 2100 if planes < 1 else max(row.size, 256)
    point_bytes = (32 if row.curve in G2 else 16) * -(-curve.p.bit_length() // 64)
    if row.backend in ("sim", "sim-exact", "fpga") and row.curve in G2:
        point_bytes += point_bytes // 2  # a card holds the sum of the two parts too
    memory = int(planes * size * point_bytes)
    case = Case(row, distinct_bases(curve, size), memory=memory)
    assert case.engine.stats.plan.table_bytes <= memory
    batch = [uniform(row, size), [1] * size]
    assert case.engine.msm_batch(batch) == [case.expected(scalars) for scalars in batch]


@each_row
def test_bad_scalars_are_refused_and_the_engine_goes_on(row):
    case, scalars = Case(row, precompute=False), uniform(row)
    with pytest.raises(optimsm.InputError, match=f"{row.size + 1} scalars"):
        case.engine.msm([*scalars, 0])
    with pytest.raises(optimsm.InputError, match="offset 1"):
        case.engine.msm(scalars, offset=1)
    for value in (case.curve.r, 2 ** case.curve.r.bit_length() - 1):
        scalars[-1] = value
        with pytest.raises(optimsm.InputError, match=f"scalar {row.size - 1} is not below"):
            case.engine.msm(scalars)
    assert case.engine.msm(scalars, reduce=True) == case.expected(scalars)


@each_row
def test_a_point_in_montgomery_form_is_refused_even_with_a_zero_scalar(row):
    curve = GROUPS[row.curve]
    radix = 2 ** (64 * -(-curve.p.bit_length() // 64))
    pairs = [curve.generator, [value * radix % curve.p for value in curve.generator]]
    points = [optimsm.Point(row.curve, *pair) for pair in pairs]
    with pytest.raises(optimsm.InputError, match="point 1 is not on the curve"):
        optimsm.msm(points, [1, 0], row.backend, **row.options)


@each_row
def test_a_thread_with_a_small_stack(row):
    previous = threading.stack_size(256 << 10)
    try:
        with ThreadPoolExecutor(1) as thread:
            thread.submit(lambda: Case(row).check(uniform(row))).result()
    finally:
        threading.stack_size(previous)


@each_row
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_child_of_fork_does_not_hang(row):
    case, scalars = Case(row, precompute=False), uniform(row)
    case.check(scalars)
    if (child := os.fork()) == 0:
        status = 1
        try:
            signal.alarm(120)
            case.check(scalars)
            status = 0
        except optimsm.DeviceError:
            status = 3
        finally:
            os._exit(status)
    # The parent's devices stay the parent's.
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == (0 if row.backend == "cpu" else 3)
    case.check(scalars)


@pytest.mark.skipif(not gpu_count(), reason="there is no GPU")
def test_cuda_on_more_points_than_one_batch():
    bases, scalars = workloads.Bases("bls12-381"), workloads.scalars("bls12-381", 2**22)
    with optimsm.Engine(bases.points(len(scalars)), "cuda") as engine:
        assert engine.msm_batch([scalars, scalars]) == [bases.msm(scalars)] * 2


def test_one_thread_means_one_processor():
    bases, scalars = workloads.Bases("bn254"), workloads.scalars("bn254", 2**13)
    points = bases.points(len(scalars))
    wall, processor = time.perf_counter(), time.process_time()
    with optimsm.Engine(points, "cpu", threads=1) as engine:
        assert engine.msm(scalars) == bases.msm(scalars)
    assert time.process_time() - processor < 1.15 * (time.perf_counter() - wall)


@pytest.mark.full
def test_more_scalars_than_the_cpu_splits_at_a_time():
    bases, size = workloads.Bases("bn254"), 2**21 + 1000
    scalars = workloads.scalars("bn254", size, "sparse")
    with optimsm.Engine(bases.points(size + 5), "cpu", precompute=False) as engine:
        results = engine.msm_batch([scalars[:70], scalars, scalars[:3]], offset=5)
    assert results == [bases.msm(part, 5) for part in (scalars[:70], scalars, scalars[:3])]
