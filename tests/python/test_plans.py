"""The planner's budgets, and that every shape of table gives the same point."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import optimsm
import provers_files as files
from provers_files import BLS, some_points, some_scalars
from reference import G2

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


@pytest.mark.parametrize(("size", "speedup"), [("2^16", 3.5), ("2^18", 3.7)])
def test_four_cards_of_four_adders_are_planned_to_be_nearly_four_times_one(cli, size, speedup):
    one, four = (
        cli("plan", "--curve", "bn254", "--size", size, "--devices", cards, "--json").json["cycles"]
        for cards in (1, 4)
    )
    assert one >= speedup * four


@pytest.mark.parametrize(
    ("curve", "point_bytes"),
    [("bls12-381", 96), ("bls12-377", 96), ("bn254", 64), ("bn254-g2", 192), ("bls12-381-g2", 288)],
)
def test_the_bytes_of_a_point_on_a_card(cli, curve, point_bytes):
    size = 100 * 224
    plan = cli("plan", "--curve", curve, "--size", size, "--json").json["plan"]
    assert plan["table_bytes"] == size * plan["planes"] * point_bytes


@pytest.mark.parametrize(
    ("curve", "profile", "buckets"),
    [
        ("bn254", "default", 2**15),
        ("bn254-g2", "default", 2**13),
        ("bls12-381-g2", "default", 2**14),
        ("bls12-381", "large", 45_056),
    ],
)
@given(size=st.integers(1, 2**28), devices=st.integers(1, 9))
def test_a_plan_has_a_bucket_for_every_digit(cli, curve, profile, buckets, size, devices):
    flags = ["--curve", curve, "--profile", profile, "--size", size, "--devices", devices]
    plan = cli("plan", *flags, "--json").json["plan"]
    assert 2 ** (plan["window"] - 1) <= plan["iterations"] * buckets


@pytest.mark.parametrize(
    ("size", "planes", "chunks"), [(24, range(2, 5), 1), (26, [1], 1), (27, [1], 2)]
)
def test_a_g2_table_beyond_the_cards_memory_gives_up_planes_then_points(cli, size, planes, chunks):
    plan = cli("plan", "--curve", "bn254-g2", "--size", f"2^{size}", "--json").json["plan"]
    assert plan["planes"] in planes and plan["chunks"] == chunks
    assert plan["table_bytes"] <= 14 * 2**30


@pytest.mark.parametrize(("window", "planes", "rounds"), [(18, 8, 1), (19, 7, 1), (19, 4, 2)])
def test_a_g2_table_with_too_wide_a_window_runs_as_narrower_digits(
    tmp_path, window, planes, rounds
):
    curve, path = G2["bn254-g2"], tmp_path / "table"
    points, scalars = some_points(curve, 4), some_scalars(curve)[:4]
    path.write_bytes(files.table(curve, 8, points, window, planes, rounds))
    with optimsm.Engine.load(path, "sim") as engine:
        result = engine.msm(scalars)
    assert (engine.stats.plan.window, engine.stats.plan.planes) == (window, planes)
    assert (result.x, result.y) == curve.msm(scalars, points)


@pytest.mark.parametrize(
    ("curve", "profile", "instead"),
    [
        ("bn254-g2", "paper", "bn254-g2 in profile paper, only in default, small"),
        ("bls12-381-g2", "large", "bls12-381-g2 in profile large, only in default, small"),
        ("bn254", "large", "bn254 in profile large, only in default, small, paper"),
        (
            "pallas",
            "large",
            "pallas, only for bls12-381, bn254, bls12-377, bls12-381-g2, bn254-g2",
        ),
    ],
)
def test_a_group_without_a_card_is_refused_with_what_there_is(cli, curve, profile, instead):
    refused = cli("plan", "--curve", curve, "--profile", profile, "--size", 9)
    assert refused.refusal(3) == f"error: there is no card for {instead}"


def test_2_to_the_26_points_fit_one_card(cli):
    plan = cli("plan", "--size", "2^26", "--json").json["plan"]
    assert plan["chunks"] == 1
    assert 2**26 * plan["planes"] * POINT_BYTES <= plan["table_bytes"] <= 14 * 2**30


CARDS = [
    *(("bls12-381", profile) for profile in ("default", "large", "small", "paper")),
    *((group, "default") for group in ("bls12-381-g2", "bn254", "bn254-g2")),
]


@pytest.mark.parametrize(("curve", "profile"), CARDS)
def test_the_host_is_a_smaller_part_of_a_larger_msm(cli, curve, profile):
    flags = ["--curve", curve, "--profile", profile, "--json"]
    plans = [cli("plan", "--size", f"2^{size}", *flags).json for size in (16, 18, 20, 24)]
    ratios = [plan["total_seconds"] / plan["msm_seconds"] for plan in plans]
    assert ratios == sorted(ratios, reverse=True) and ratios[-1] > 1
    assert ratios[1] <= 1.15
    # One job waits for all of its upload, and many jobs hide nearly all of theirs.
    one, *_, many = ((p["total_seconds"] - p["msm_seconds"]) / p["upload_seconds"] for p in plans)
    assert one > 1 and many < 0.05


@given(size=st.integers(1, 2**28), devices=st.integers(1, 9), log_memory=st.integers(20, 34))
def test_the_total_is_more_than_the_cycles_and_than_the_upload(cli, size, devices, log_memory):
    flags = ["--size", size, "--devices", devices, "--memory", 2**log_memory, "--json"]
    plan = cli("plan", "--curve", "bn254", *flags).json
    assert plan["total_seconds"] > max(plan["msm_seconds"], plan["upload_seconds"])


def test_the_total_is_for_two_threads_unless_told_otherwise(cli):
    def total(*flags):
        arguments = ["--curve", "bn254", "--size", "2^22", "--devices", 4, "--json"]
        return cli("plan", *arguments, *flags).json["total_seconds"]

    assert total("--threads", 1) > total("--threads", 2) == total() > total("--threads", 8)
    assert "the host's work on 2 threads, modelled" in cli("plan", "--size", 4096).out


def test_the_total_has_each_chunk_that_the_card_waits_for(cli):
    flags = ["--size", "2^20", "--memory", "26MiB", "--json", "--threads"]
    alone, helped = (cli("plan", *flags, threads).json for threads in (1, 64))
    assert alone["plan"]["chunks"] == 4
    # A quarter of the table is on the card from the call before.
    upload, conversion = (0.75 * alone[f"{key}_seconds"] for key in ("table_upload", "conversion"))
    assert alone["total_seconds"] > alone["msm_seconds"] + upload + conversion
    assert upload < helped["total_seconds"] - helped["msm_seconds"] < upload + conversion / 4


def test_a_thread_more_never_slows_several_cards_with_chunks(cli):
    flags = ["--size", "2^22", "--devices", 4, "--memory", "32MiB", "--json", "--threads"]
    totals = [cli("plan", *flags, threads).json["total_seconds"] for threads in range(1, 11)]
    assert totals == sorted(totals, reverse=True)


def test_the_host_sets_the_pace_for_scalars_that_the_card_skips(cli, tmp_path):
    path = tmp_path / "zeros.txt"
    path.write_text("0\n" * 70_000)
    plan = cli("plan", "--scalars", path, "--json").json
    assert plan["cycles"] == 0 and plan["total_seconds"] > plan["upload_seconds"]


def test_a_plan_whose_first_pass_outruns_the_host_loses_to_one_of_a_few_more_cycles(cli):
    chosen, wide = (
        cli("plan", "--curve", "bn254", "--size", "2^18", "--json", *flags).json
        for flags in ([], ["--window", 19])
    )
    assert wide["cycles"] < chosen["cycles"] < 1.01 * wide["cycles"]
    assert chosen["total_seconds"] < wide["total_seconds"]
