"""Inputs that take the card's driver several jobs for one pass, or several banks of scalars."""

import os

import numpy as np
import pytest

import optimsm
from optimsm import workloads
from reference import CURVES

CURVE = CURVES["bn254"]
BASES = workloads.Bases(CURVE.name)
TILE = 224
SIZE = 300 * TILE + 3
"""Jobs of 64, 118 and 119 tiles."""


def sparse(count, nonzero):
    """Scalars that are zero but for those given by their index."""
    scalars = np.zeros((count, 4), np.uint64)
    for index, value in nonzero.items():
        scalars[index] = np.frombuffer(value.to_bytes(32, "little"), np.uint64)
    return scalars


def check(engine, nonzero, offset=0):
    logarithm = sum(k * (BASES.first + (offset + i) * BASES.step) for i, k in nonzero.items())
    result = engine.msm(sparse(len(engine) - offset, nonzero), offset=offset)
    assert (result.x, result.y) == CURVE.multiply(logarithm % CURVE.r, CURVE.generator)
    return engine.stats.devices


@pytest.fixture(scope="module")
def points():
    return BASES.points(SIZE)


def test_the_jobs_of_a_pass_share_the_buckets(points):
    with optimsm.Engine(points, "sim", precompute=False) as engine:
        check(engine, {0: 5, 7: 9, 64 * TILE - 1: 9, 64 * TILE: 5, SIZE - 1: 300})
        check(engine, {3: 7})  # the second job is left out, and the last only aggregates
        assert engine.stats.cycles < 1.1 * 64 * TILE


def test_the_threads_change_neither_the_sum_nor_the_cycles(points):
    """The scan of each run of 32 tiles finds a plane that no other needs."""
    nonzero = {5: 3, 40 * TILE: 2**40, 63 * TILE: CURVE.r - 2**20}
    counted = []
    for threads in (1, 4):
        with optimsm.Engine(points, "sim", threads=threads) as engine:
            counted.append(check(engine, nonzero, offset=101))
    assert counted[0] == counted[1]


# tests/hardware runs this on virtual cards, whose scalars are checked only as they go up.
@pytest.mark.parametrize("backend", ["fpga" if "OPTIMSM_VIRTUAL_CARDS" in os.environ else "sim"])
@pytest.mark.parametrize("options", [{"threads": 1}, {"threads": 4}, {"devices": 3}], ids=str)
def test_a_scalar_out_of_range_is_refused_with_its_index(points, backend, options):
    with optimsm.Engine(points, backend, precompute=False, **options) as engine:
        for index in (*range(4), TILE + 6, 64 * TILE - 1, 64 * TILE, SIZE - 1):
            for value in (CURVE.r, 2**256 - 1):
                with pytest.raises(optimsm.InputError, match=f"^scalar {index} is not below"):
                    engine.msm(sparse(SIZE, {SIZE - 1: CURVE.r + 1, index: value}))
        with pytest.raises(optimsm.InputError, match=r"^MSM 1 of the batch: scalar 2 is not"):
            engine.msm_batch([sparse(5, {1: 1}), sparse(5, {2: CURVE.r})])
        check(engine, {4: CURVE.r - 1}, offset=SIZE - 9)


@pytest.mark.long
def test_more_scalars_than_a_bank_holds():
    size = 3 * 2**23 + 1000
    with optimsm.Engine(BASES.points(size), "sim", precompute=False) as engine:
        check(engine, {0: 3, size // 2 - 300: 4, size // 2 + 300: 5, size - 1: 6})


@pytest.mark.parametrize("first", [[0, 1], [1, 2], list(range(1, 9))], ids=str)
def test_no_digit_hides_among_the_small_scalars_that_are_scanned_together(first):
    """Each of three cards has iterations of its own. The first scalars reach some or all."""
    options = {"window": 10, "devices": 3, "split": "iterations"}
    with optimsm.Engine(BASES.points(100), "sim", **options) as engine:
        for later in ({}, {40: 4, 41: 8}, {40: 511, 70: 512}, {33: 2**63, 99: 2**64 + 1}):
            check(engine, dict(enumerate(first)) | later)


@pytest.mark.parametrize("devices", [1, 3])
def test_no_digit_hides_from_the_scan_for_empty_planes(devices):
    options = {"window": 10, "devices": devices, "split": "iterations"}
    with optimsm.Engine(BASES.points(1), "sim", **options) as engine:
        for k in (1, 2, 3, 4, 511, 512, 513, 1023, 1024, 2**29, 2**63, 2**64, 2**119, 2**200):
            for scalar in (k, CURVE.r - k):
                result = engine.msm([scalar])
                assert (result.x, result.y) == CURVE.multiply(scalar * BASES.first, CURVE.generator)
