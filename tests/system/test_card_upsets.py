"""A bit that flips inside a card of the backend `sim` fails that card, and gives no wrong point."""

import random
import re

import pytest

import optimsm
from digits import DIGIT
from optimsm import workloads
from reference import GROUPS
from upsets import BAD_DIGIT, BAD_SUM, UPSETS

SIZE = 448


def problem(curve):
    """Points, scalars that fill some buckets twice and leave others empty, and their MSM."""
    group, bases, rng = GROUPS[curve], workloads.Bases(curve), random.Random(1)
    scalars = [rng.getrandbits(9) for _ in range(SIZE)]
    logarithm = sum(k * (bases.first + i * bases.step) for i, k in enumerate(scalars))
    return bases.points(SIZE), scalars, group.multiply(logarithm % group.r, group.generator)


def check_refusal(monkeypatch, fault, cause, curve="bls12-381", **options):
    monkeypatch.setenv("OPTIMSM_VIRTUAL_FAULTS", f"0:{fault}")
    points, scalars, _ = problem(curve)
    with (
        optimsm.Engine(points, "sim", **options) as engine,
        pytest.raises(optimsm.DeviceError, match=f"^simulated card 0: {cause}"),
    ):
        engine.msm(scalars)


@pytest.mark.parametrize("where", UPSETS)
@pytest.mark.parametrize("profile", ["default", "large", "paper"])
def test_the_only_card_fails_with_the_cause(monkeypatch, profile, where):
    check_refusal(monkeypatch, *UPSETS[where], profile=profile)


def test_a_card_that_waits_reports_a_sum_that_strays_into_a_full_bucket(monkeypatch):
    monkeypatch.setenv("OPTIMSM_VIRTUAL_FAULTS", "0:sum-bucket:1:0")
    points = workloads.Bases("bls12-381").points(3)
    with (
        optimsm.Engine(points, "sim", profile="paper") as engine,
        pytest.raises(optimsm.DeviceError, match=BAD_SUM),
    ):
        engine.msm([1, 1, 5])  # with four iterations, buckets 0, 0 and 1


@pytest.mark.parametrize("field", ["iteration", "nonzero", "parity"])
@pytest.mark.parametrize("digit", [0, 13])
def test_no_digit_is_dropped_or_invented_unseen(monkeypatch, digit, field):
    check_refusal(monkeypatch, f"digit:1:{digit * DIGIT.bits + DIGIT.offset(field)}", BAD_DIGIT)


@pytest.mark.parametrize("curve", ["bls12-381", "bls12-381-g2", "bn254-g2"])
def test_another_card_gives_the_right_point(monkeypatch, curve):
    fault, cause = UPSETS["late sign"]
    monkeypatch.setenv("OPTIMSM_VIRTUAL_FAULTS", f"1:{fault}")
    points, scalars, expected = problem(curve)
    with (
        optimsm.Engine(points, "sim", devices=2, split="points") as engine,
        pytest.warns(match=f"simulated card 1: {re.escape(cause)}.* took over"),
    ):
        result = engine.msm(scalars)
    assert (result.x, result.y) == expected


def test_an_unknown_fault_is_bad_input(monkeypatch):
    monkeypatch.setenv("OPTIMSM_VIRTUAL_FAULTS", "0:gremlin")
    with pytest.raises(optimsm.InputError, match="has no fault '0:gremlin'"):
        optimsm.Engine(problem("bls12-381")[0], "sim")
