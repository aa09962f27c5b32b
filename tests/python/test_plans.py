"""The planner's budgets, and that every shape of table gives the same point."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import optimsm
import provers_files as files
from provers_files import BLS, some_points, some_scalars

POINT_BYTES = 96
PLANNED_FOR = ["fpga", "cuda-emu", "cpu"]


def shapes(window):
    """(planes, rounds) for every number of planes that the 128 bits of a half can use."""
    digits = -(-128 // window)
    candidates = ((planes, -(-digits // planes)) for planes in range(1, digits + 1))
    return [(planes, rounds) for planes, rounds in candidates if (planes - 1) * rounds < digits]


def row(backend, window):
    # A round of wide windows aggregates up to 2^18 buckets, which is slow to simulate.
    marks = [pytest.mark.long] if window > 16 else [pytest.mark.full] if window > 11 else []
    return pytest.param(backend, window, marks=marks if backend == "sim" else [])


@pytest.mark.parametrize(
    ("backend", "window"),
    [row(backend, window) for backend in ("cpu", "sim") for window in range(10, 20)],
)
def test_every_number_of_planes_gives_the_same_point(tmp_path, backend, window):
    for planes, rounds in shapes(window):
        path = tmp_path / f"{planes}.table"
        path.write_bytes(files.table(BLS, 1, some_points(BLS), window, planes, rounds))
        with optimsm.Engine.load(path, backend) as engine:
            result = engine.msm(some_scalars(BLS))
        assert (engine.stats.plan.window, engine.stats.plan.planes) == (window, planes)
        assert (result.x, result.y) == files.expected(BLS)


@pytest.mark.parametrize("backend", PLANNED_FOR)
@given(size=st.integers(1, 2**28), log_memory=st.floats(17, 36), devices=st.integers(1, 9))
def test_a_budget_is_never_exceeded(cli, backend, size, log_memory, devices):
    memory, devices = int(2**log_memory), 1 if backend == "cpu" else devices
    flags = ["--backend", backend, "--size", size, "--memory", memory, "--devices", devices]
    plan = cli("plan", *flags, "--json").json["plan"]
    assert plan["table_bytes"] <= memory
    assert plan["table_bytes"] * plan["chunks"] * devices >= size * plan["planes"] * POINT_BYTES
    assert plan["planes"] * plan["rounds"] * plan["window"] >= 128
    assert plan["chunks"] == 1 or plan["planes"] == 1


@pytest.mark.parametrize("backend", PLANNED_FOR)
@pytest.mark.parametrize("size", [5, 2**20])
def test_a_budget_below_one_chunk_is_refused_with_the_least_that_would_do(cli, backend, size):
    arguments = ["plan", "--backend", backend, "--size", size, "--json", "--memory"]
    least = int(re.search(r"least that would do is (\d+) bytes", cli(*arguments, 100).refusal())[1])
    assert f"is {least} bytes" in cli(*arguments, least - 1).refusal()
    assert cli(*arguments, least).json["plan"]["planes"] == 1


def test_less_memory_means_fewer_planes_and_more_rounds(cli):
    budgets = [2**20 * POINT_BYTES * copies + 2**20 for copies in (8, 4, 2, 1)]
    plans = [cli("plan", "--size", 2**20, "--memory", each, "--json").json for each in budgets]
    assert [each["plan"]["planes"] for each in plans] == [7, 4, 2, 1]
    assert [each["cycles"] for each in plans] == sorted(each["cycles"] for each in plans)


@pytest.mark.parametrize(("split", "speedup"), [("auto", 3.7), ("iterations", 3.6)])
def test_four_cards_are_planned_to_be_nearly_four_times_one(cli, split, speedup):
    one = cli("plan", "--size", "2^18", "--json").json
    four = cli("plan", "--size", "2^18", "--devices", 4, "--split", split, "--json").json
    assert one["cycles"] >= speedup * four["cycles"]


def test_a_card_holds_96_bytes_a_point_of_any_curve(cli):
    size = 100 * 224
    plan = cli("plan", "--curve", "bn254", "--size", size, "--json").json["plan"]
    assert plan["table_bytes"] == size * plan["planes"] * POINT_BYTES


def test_2_to_the_26_points_fit_one_card(cli):
    plan = cli("plan", "--size", "2^26", "--json").json["plan"]
    assert plan["chunks"] == 1
    assert 2**26 * plan["planes"] * POINT_BYTES <= plan["table_bytes"] <= 14 * 2**30
