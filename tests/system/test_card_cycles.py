"""The RTL's cycle counter, against its bounds and against the planner. Every result is checked."""

import json
import subprocess
from functools import cache

import pytest

import optimsm
from optimsm import workloads
from optimsm.stats import ACTIVITIES
from reference import GROUPS

full, long = pytest.mark.full, pytest.mark.long


def check(engine, scalars):
    curve, bases = GROUPS[engine.curve], workloads.Bases(engine.curve)
    logarithm = sum(k * (bases.first + i * bases.step) for i, k in enumerate(scalars))
    result = engine.msm(scalars)
    assert (result.x, result.y) == curve.multiply(logarithm % curve.r, curve.generator)
    return engine.stats


@cache
def stats(log_size, kind="uniform", backend="sim", curve="bls12-381", **options):
    scalars = workloads.scalars(curve, 2**log_size, kind)
    with optimsm.Engine(workloads.Bases(curve).points(len(scalars)), backend, **options) as engine:
        return check(engine, scalars)


def cycles(*arguments, **options):
    return stats(*arguments, **options).cycles


def predicted(cli, *flags, **options):
    named = [word for name, value in options.items() for word in (f"--{name}", value)]
    return cli("plan", "--json", *flags, *named).json["cycles"]


@pytest.mark.parametrize(
    ("log_size", "options", "bound"),
    [
        (12, {}, 12.5),
        pytest.param(16, {}, 9, marks=full),
        pytest.param(18, {}, 8.4, marks=long),
        pytest.param(20, {}, 7.4, marks=long),
        pytest.param(18, {"profile": "paper"}, 4_500_000 / 2**18, marks=long),
        (12, {"curve": "bn254"}, 6.7),
        pytest.param(16, {"curve": "bn254"}, 4.5, marks=long),
        pytest.param(20, {"curve": "bn254"}, 3.8, marks=long),
        (12, {"curve": "bn254-g2"}, 20),
        pytest.param(16, {"curve": "bn254-g2"}, 14.2, marks=long),
        pytest.param(20, {"curve": "bn254-g2"}, 12.9, marks=long),
    ],
    ids=str,
)
def test_uniform_scalars(cli, log_size, options, bound):
    counted = cycles(log_size, **options)
    assert counted <= bound * 2**log_size
    assert predicted(cli, size=2**log_size, **options) == pytest.approx(counted, rel=0.03)


def predicted_for(cli, folder, log_size, kind, curve):
    path = folder / "scalars.txt"
    path.write_text("".join(f"{k}\n" for k in workloads.scalars(curve, 2**log_size, kind)))
    return predicted(cli, scalars=path, curve=curve)


@pytest.mark.parametrize(
    ("curve", "kind", "bound"),
    [
        ("bls12-381", "boolean", 1.15),
        pytest.param("bls12-381", "sparse", 2.9, marks=full),
        pytest.param("bls12-381", "runs", 10.5, marks=full),
        pytest.param("bls12-381", "equal", 17.2, marks=full),
        pytest.param("bls12-381", "minus-one", 2.1, marks=long),
        pytest.param("bn254", "boolean", 1.06, marks=long),
        pytest.param("bn254", "sparse", 2.2, marks=long),
    ],
)
def test_other_kinds_of_scalars(cli, tmp_path, curve, kind, bound):
    counted = stats(16, kind, curve=curve).cycles
    assert counted <= bound * 2**16
    assert predicted_for(cli, tmp_path, 16, kind, curve) == pytest.approx(counted, rel=0.03)


@pytest.mark.parametrize("curve", ["bn254", "bn254-g2"])
def test_the_model_of_the_queues_follows_four_adders(cli, tmp_path, curve):
    counted = cycles(12, curve=curve)
    assert predicted_for(cli, tmp_path, 12, "uniform", curve) == pytest.approx(counted, rel=0.03)


def test_the_model_knows_that_one_bucket_bounds_a_boolean_witness_in_g2(cli, tmp_path):
    counted = stats(13, "boolean", curve="bn254-g2").cycles
    assert predicted_for(cli, tmp_path, 13, "boolean", "bn254-g2") == pytest.approx(
        counted, rel=0.05
    )


@long
@pytest.mark.parametrize("kind", ["sixteen", "minus-one", "bytes", "words"])
def test_no_kind_of_scalars_is_slow(kind):
    assert cycles(16, kind) <= 1.2 * cycles(16)


# What the RTL of commit ed4c56f counts, with two adders.
TWO_ADDERS_ON_BN254 = {
    "uniform": 562_974,
    "boolean": 69_531,
    "sparse": 179_395,
    "equal": 630_611,
    "sixteen": 565_601,
    "runs": 604_214,
    "minus-one": 134_867,
    "bytes": 68_897,
    "words": 205_866,
}


@long
@pytest.mark.parametrize("kind", workloads.KINDS)
def test_four_adders_are_never_slower_than_two(kind):
    assert cycles(16, kind, curve="bn254") <= TWO_ADDERS_ON_BN254[kind]


def test_a_real_sha256_witness(cli, vectors):
    manifest = json.loads((vectors / "manifest.json").read_text())
    (case,) = (case for case in manifest if case["name"] == "witness-sha256")
    files = vectors / case["points"], vectors / case["scalars"]
    done = cli("msm", *files, "--points-format", "montgomery", "--backend", "sim", "--json")
    assert done.point == (int(case["expected_x"]), int(case["expected_y"]))
    assert done.json["cycles"] <= 1.5 * case["n"]


@pytest.mark.parametrize(
    ("log_size", "options"),
    [
        (13, {}),
        (12, {"devices": 3}),
        (12, {"memory": "800KiB"}),
        (12, {"profile": "small"}),
        (12, {"curve": "bls12-377"}),
        pytest.param(14, {"devices": 4, "split": "iterations"}, marks=full),
        pytest.param(12, {"profile": "paper"}, marks=full),
        *(pytest.param(log_size, {}, marks=long) for log_size in (15, 17, 19)),
    ],
    ids=str,
)
def test_the_planner_predicts_the_counter(cli, log_size, options):
    counted = cycles(log_size, **options)
    assert predicted(cli, size=2**log_size, **options) == pytest.approx(counted, rel=0.03)


@long
@pytest.mark.parametrize(
    ("devices", "split", "speed"), [(4, "auto", 3.7), (4, "iterations", 3.6), (3, "auto", 2.6)]
)
def test_cards_share_the_work(cli, devices, split, speed):
    counted = cycles(18, devices=devices, split=split)
    assert counted <= cycles(18) / speed
    assert predicted(cli, size=2**18, devices=devices, split=split) == pytest.approx(
        counted, rel=0.03
    )


@long
@pytest.mark.parametrize(("log_size", "speed"), [(16, 3.3), (18, 3.7)])
def test_four_cards_of_four_adders_share_the_work(cli, log_size, speed):
    counted = cycles(log_size, curve="bn254", devices=4)
    assert counted <= cycles(log_size, curve="bn254") / speed
    assert predicted(cli, size=2**log_size, curve="bn254", devices=4) == pytest.approx(
        counted, rel=0.03
    )


@pytest.mark.parametrize(("curve", "parts"), [("bn254", 1), ("bn254-g2", 3)])
def test_four_adders_share_the_digits_and_take_a_cycle_for_each_part(curve, parts):
    run = stats(12, curve=curve)
    (card,) = run.devices
    digits = 2 * 2**12 * run.plan.planes
    assert (run.plan.iterations, len(card.adders)) == (4, 4)
    for adder in card.adders:
        assert sum(adder[activity] for activity in ACTIVITIES) == card.cycles
        assert adder.accumulating == pytest.approx(parts * digits / 4, rel=0.03)
        # The first point of each bucket needs no addition.
        assert adder.accumulating == parts * (adder.additions + 2 ** (run.plan.window - 1) // 4)


def test_both_adders_account_for_every_cycle_and_every_digit():
    """Each of 2 * 2^12 halves has ten digits of 13 bits, of which about one in 4,096 is zero."""
    run = stats(12)
    (card,) = run.devices
    assert (run.plan.window, len(card.adders)) == (13, 2)
    for adder in card.adders:
        assert sum(adder[activity] for activity in ACTIVITIES) == card.cycles
        assert adder.accumulating == pytest.approx(10 * 2**12, rel=0.02)
        # The first point of each bucket needs no addition.
        assert adder.accumulating - adder.additions == 2**11
        assert adder.aggregation_additions >= 2 * 2**11
    assert card.additions == sum(a.additions + a.aggregation_additions for a in card.adders)


def test_an_adder_that_gets_no_digits_is_seen_to_wait():
    (card,) = stats(16, "boolean", curve="bls12-381").devices
    ones = sum(workloads.scalars("bls12-381", 2**16, "boolean"))
    assert [(a.accumulating, a.additions) for a in card.adders] == [(ones, ones - 1), (0, 0)]
    assert card.adders[1].waiting >= 2**16


def test_the_exact_card_counts_the_same_cycles():
    assert stats(6, backend="sim-exact").devices == stats(6).devices


@long
@pytest.mark.parametrize("group", ["bls12-381", "bn254", "bn254-g2", "bls12-377"])
def test_a_whole_msm_on_each_groups_real_multipliers(root, group):
    curve = group.removesuffix("-g2")
    subprocess.run(["make", "--silent", "-C", root, "sim-exact", f"CURVE={curve}"], check=True)
    assert stats(9, backend="sim-exact", curve=group).devices == stats(9, curve=group).devices


@long
@pytest.mark.parametrize(("curve", "bound"), [("bn254", 24), ("bn254-g2", 70)])
def test_the_small_card_has_one_adder_for_both_groups(cli, root, curve, bound):
    subprocess.run(["make", "-s", "-C", root, "sim", "CURVE=bn254", "PROFILE=small"], check=True)
    (card,) = stats(12, curve=curve, profile="small").devices
    assert len(card.adders) == 1 and card.cycles <= bound * 2**12
    assert predicted(cli, size=2**12, curve=curve, profile="small") == pytest.approx(
        card.cycles, rel=0.03
    )


@full
def test_a_blob_commitment_on_the_exact_card(cli, vectors):
    manifest = json.loads((vectors / "manifest.json").read_text())
    (case,) = (case for case in manifest if case["name"] == "kzg-valid-blob-2")
    arguments = ["msm", vectors / case["points"], vectors / case["scalars"], "--json"]
    arguments += ["--scalars-format", "be", "--backend"]
    exact, twin = cli(*arguments, "sim-exact"), cli(*arguments, "sim")
    assert exact.point == (int(case["expected_x"]), int(case["expected_y"]))
    assert exact.json["devices"] == twin.json["devices"]


@pytest.mark.parametrize(
    "options", [{"window": 16}, {"window": 19, "devices": 2, "split": "iterations"}], ids=str
)
def test_a_small_call_on_a_large_key_does_not_pay_for_its_buckets(options):
    with optimsm.Engine(workloads.Bases("bls12-381").points(1000), "sim", **options) as engine:
        counted = check(engine, workloads.scalars("bls12-381", 64)).cycles
    assert counted <= 2 * cycles(6, window=10)
