"""The RTL's cycle counter, against its bounds and against the planner. Every result is checked."""

import json
import random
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


def assert_at_most(figure, bound):
    """A bound that is more than 5% above the figure guards too little, and must come down."""
    assert figure <= bound <= 1.05 * figure


G2, LARGE, PAPER = {"curve": "bls12-381-g2"}, {"profile": "large"}, {"profile": "paper"}


@pytest.mark.parametrize(
    ("log_size", "options", "bound"),
    [
        (12, {}, 12.07),
        pytest.param(16, {}, 8.75, marks=full),
        pytest.param(18, {}, 8.25, marks=long),
        pytest.param(20, {}, 7.4, marks=long),
        pytest.param(12, PAPER, 149.5, marks=full),
        pytest.param(18, PAPER, 17.07, marks=long),
        (12, LARGE, 8.5),
        pytest.param(16, LARGE, 6, marks=long),
        pytest.param(20, LARGE, 5, marks=long),
        (12, G2, 36),
        pytest.param(16, G2, 27.5, marks=long),
        pytest.param(20, G2, 25, marks=long),
        (12, {"curve": "bn254"}, 6.6),
        pytest.param(16, {"curve": "bn254"}, 4.5, marks=long),
        pytest.param(20, {"curve": "bn254"}, 3.8, marks=long),
        (12, {"curve": "bn254-g2"}, 18.8),
        pytest.param(16, {"curve": "bn254-g2"}, 14, marks=long),
        pytest.param(20, {"curve": "bn254-g2"}, 12.9, marks=long),
    ],
    ids=str,
)
def test_uniform_scalars(cli, log_size, options, bound):
    counted = cycles(log_size, **options)
    assert_at_most(counted / 2**log_size, bound)
    assert predicted(cli, size=2**log_size, **options) == pytest.approx(counted, rel=0.03)


def predicted_from(cli, folder, scalars, **options):
    path = folder / "scalars.txt"
    path.write_text("".join(f"{k}\n" for k in scalars))
    return predicted(cli, scalars=path, **options)


def predicted_for(cli, folder, log_size, kind, curve):
    return predicted_from(cli, folder, workloads.scalars(curve, 2**log_size, kind), curve=curve)


@pytest.mark.parametrize(
    ("curve", "kind", "bound"),
    [
        ("bls12-381", "boolean", 1.06),
        pytest.param("bls12-381", "sparse", 2.79, marks=full),
        pytest.param("bls12-381", "runs", 9.38, marks=full),
        pytest.param("bls12-381", "equal", 8.83, marks=full),
        pytest.param("bls12-381", "sixteen", 9.61, marks=long),
        pytest.param("bls12-381", "minus-one", 2.1, marks=long),
        pytest.param("bls12-381", "bytes", 1.07, marks=long),
        pytest.param("bls12-381", "words", 3.2, marks=long),
        pytest.param("bn254", "boolean", 1.06, marks=long),
        pytest.param("bn254", "sparse", 1.82, marks=long),
        pytest.param("bn254", "runs", 5.35, marks=long),
        pytest.param("bn254", "equal", 5.7, marks=long),
        pytest.param("bn254", "sixteen", 4.7, marks=long),
        pytest.param("bn254", "minus-one", 2.1, marks=long),
        pytest.param("bn254", "bytes", 1.07, marks=long),
        pytest.param("bn254", "words", 2.05, marks=long),
    ],
)
def test_other_kinds_of_scalars(cli, tmp_path, curve, kind, bound):
    counted = cycles(16, kind, curve=curve)
    assert_at_most(counted / 2**16, bound)
    assert predicted_for(cli, tmp_path, 16, kind, curve) == pytest.approx(counted, rel=0.03)


CROWDS = {
    "all 1": lambda rng, r: 1,
    "all r - 1": lambda rng, r: r - 1,
    "all 5": lambda rng, r: 5,
    "90% ones, the rest uniform": lambda rng, r: 1 if rng.random() < 0.9 else rng.randrange(r),
    "99% ones, the rest bytes": lambda rng, r: 1 if rng.random() < 0.99 else rng.randrange(256),
    "64 bits, whose top digit is 0 or 1": lambda rng, r: rng.getrandbits(64),
}


def simulated_and_predicted(cli, folder, crowd, size, curve="bls12-381", **options):
    rng = random.Random(0)
    scalars = [CROWDS[crowd](rng, GROUPS[curve].r) for _ in range(size)]
    with optimsm.Engine(workloads.Bases(curve).points(size), "sim", **options) as engine:
        counted = check(engine, scalars).cycles
    return counted, predicted_from(cli, folder, scalars, curve=curve, **options)


@pytest.mark.parametrize("crowd", CROWDS)
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"curve": "bn254"},
        G2,
        *(
            pytest.param(options, marks=full)
            for options in ({"profile": "small"}, LARGE, {"curve": "bn254-g2"}, {"devices": 3})
        ),
    ],
    ids=str,
)
def test_the_model_follows_points_that_crowd_into_one_bucket(cli, tmp_path, options, crowd):
    """The window is that of large sizes, where 64 bits are four whole digits and a carry."""
    window = 16 if crowd.startswith("64 bits") else 10
    counted, modelled = simulated_and_predicted(
        cli, tmp_path, crowd, 2048, window=window, **options
    )
    assert modelled == pytest.approx(counted, rel=0.03)


def test_the_model_follows_a_scheduler_that_waits_for_its_one_bucket(cli, tmp_path):
    counted, modelled = simulated_and_predicted(cli, tmp_path, "all 1", 300, **PAPER)
    assert counted > 128 * 300
    assert modelled == pytest.approx(counted, rel=0.03)


def test_the_model_drains_a_crowded_bucket_after_each_job(cli, tmp_path):
    counted, modelled = simulated_and_predicted(cli, tmp_path, "all 1", 2**16 + 224)
    assert modelled == pytest.approx(counted, rel=0.005)


@pytest.mark.parametrize("curve", ["bn254", "bn254-g2"])
def test_the_model_of_the_queues_follows_four_adders(cli, tmp_path, curve):
    counted = cycles(12, curve=curve)
    assert predicted_for(cli, tmp_path, 12, "uniform", curve) == pytest.approx(counted, rel=0.03)


def test_the_model_knows_that_one_bucket_bounds_a_boolean_witness_in_g2(cli, tmp_path):
    counted = stats(13, "boolean", curve="bn254-g2").cycles
    assert predicted_for(cli, tmp_path, 13, "boolean", "bn254-g2") == pytest.approx(
        counted, rel=0.05
    )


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
    assert_at_most(done.json["cycles"] / case["n"], 1.1)


@pytest.mark.parametrize(
    ("log_size", "options"),
    [
        (13, {}),
        (12, {"devices": 3}),
        (12, {"memory": "800KiB"}),
        (12, {"profile": "small"}),
        (12, {"curve": "bls12-377"}),
        pytest.param(14, {"devices": 4, "split": "iterations"}, marks=full),
        *(pytest.param(log_size, {}, marks=long) for log_size in (15, 17, 19)),
    ],
    ids=str,
)
def test_the_planner_predicts_the_counter(cli, log_size, options):
    counted = cycles(log_size, **options)
    assert predicted(cli, size=2**log_size, **options) == pytest.approx(counted, rel=0.03)


@long
@pytest.mark.parametrize(
    ("devices", "split", "speed"), [(4, "auto", 3.7), (4, "iterations", 3.6), (3, "auto", 2.9)]
)
def test_cards_share_the_work(cli, devices, split, speed):
    counted = cycles(18, devices=devices, split=split)
    assert_at_most(counted, cycles(18) / speed)
    assert predicted(cli, size=2**18, devices=devices, split=split) == pytest.approx(
        counted, rel=0.03
    )


@long
@pytest.mark.parametrize(("log_size", "speed"), [(16, 3.5), (18, 3.7)])
def test_four_cards_of_four_adders_share_the_work(cli, log_size, speed):
    counted = cycles(log_size, curve="bn254", devices=4)
    assert_at_most(counted, cycles(log_size, curve="bn254") / speed)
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
@pytest.mark.parametrize(("curve", "bound"), [("bn254", 23.5), ("bn254-g2", 70)])
def test_the_small_card_has_one_adder_for_both_groups(cli, root, curve, bound):
    subprocess.run(["make", "-s", "-C", root, "sim", "CURVE=bn254", "PROFILE=small"], check=True)
    (card,) = stats(12, curve=curve, profile="small").devices
    assert len(card.adders) == 1
    assert_at_most(card.cycles / 2**12, bound)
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
    ("options", "bound"),
    [({"window": 16}, 1.8), ({"window": 19, "devices": 2, "split": "iterations"}, 1.88)],
    ids=str,
)
def test_a_small_call_on_a_large_key_does_not_pay_for_its_buckets(options, bound):
    with optimsm.Engine(workloads.Bases("bls12-381").points(1000), "sim", **options) as engine:
        counted = check(engine, workloads.scalars("bls12-381", 64)).cycles
    assert_at_most(counted / cycles(6, window=10), bound)
