"""The backend fpga through the real XRT library, on cards that work."""

import json
import subprocess
import sys

import pytest

from cards import SCRIPT, on_cards, point_of, refusal_of
from problems import write_problem

pytestmark = pytest.mark.usefixtures("xrt")

AS_IN_THE_PAPER = ["--devices", "4", "--split", "iterations", "--profile", "paper"]


@pytest.fixture(scope="module")
def five_tiles(tmp_path_factory):
    return write_problem(tmp_path_factory.mktemp("problem"), 1000)


def through_the_script(*command):
    return subprocess.run([SCRIPT, "4", *command], capture_output=True, text=True)


@pytest.mark.full
@pytest.mark.parametrize("blob", [0, 1, 2, 4, 5])
def test_four_cards_give_the_blob_commitments(vectors, blob):
    manifest = json.loads((vectors / "manifest.json").read_text())
    (case,) = (case for case in manifest if case["name"] == f"kzg-valid-blob-{blob}")
    files = vectors / case["points"], vectors / case["scalars"]
    flags = ["--scalars-format", "be", "--backend", "fpga", "--json", "--devices", "4"]
    expected = case["expected_x"] and (int(case["expected_x"]), int(case["expected_y"]))
    assert point_of(through_the_script("optimsm", "msm", *files, *flags)) == expected


def test_four_cards_each_do_a_quarter_of_the_additions(tmp_path):
    problem = write_problem(tmp_path, 4096)
    run = through_the_script(*problem.command, *AS_IN_THE_PAPER)
    assert point_of(run) == problem.expected
    additions = [card["additions"] for card in json.loads(run.stdout)["devices"]]
    assert [count / sum(additions) for count in additions] == pytest.approx([0.25] * 4, abs=0.01)


@pytest.mark.parametrize("split", ["auto", "iterations", "points", "slices"])
@pytest.mark.parametrize("cards", [1, 2, 3, 8])
def test_any_number_of_cards_give_the_same_point_under_every_split(five_tiles, cards, split):
    run = on_cards(cards, *five_tiles.command, "--split", split)
    assert (point_of(run), run.stderr) == (five_tiles.expected, "")
    result = json.loads(run.stdout)
    assert split in ("auto", result["plan"]["split"])
    assert len(result["devices"]) == cards
    assert sum(card["additions"] > 0 for card in result["devices"]) >= min(cards, 4)


@pytest.mark.parametrize("curve", ["bls12-381-g2", "bn254", "bn254-g2", "bls12-377"])
def test_the_host_picks_the_xclbin_of_the_curve(tmp_path, curve):
    problem = write_problem(tmp_path, 300, curve_name=curve)
    assert point_of(on_cards(2, *problem.command)) == problem.expected


@pytest.mark.full
@pytest.mark.parametrize("name", ["test_backends.py", "test_shared_devices.py"])
def test_the_suites_that_all_backends_share(root, name):
    suite = root / "tests" / "python" / name
    run = on_cards(2, sys.executable, "-m", "pytest", "-q", suite, "-k", "fpga")
    assert run.returncode == 0, run.stdout


def test_scalars_are_checked_on_their_way_to_the_cards(root):
    suite = root / "tests" / "system" / "test_card_jobs.py"
    run = on_cards(3, sys.executable, "-m", "pytest", "-q", suite, "-k", "fpga")
    assert run.returncode == 0, run.stdout


def test_only_the_cards_that_are_named_are_touched(five_tiles):
    run = on_cards(4, *five_tiles.command, "--device-ids", "3,1", faults="0:no-load,2:no-load")
    assert (point_of(run), run.stderr) == (five_tiles.expected, "")
    assert [card["id"] for card in json.loads(run.stdout)["devices"]] == [3, 1]


SEVERAL_KEYS = """
from concurrent.futures import ThreadPoolExecutor

import optimsm, pytest
from optimsm import _native, workloads
from optimsm.options import Options

def free_bytes():
    return _native.probe("bls12-381", Options.of(backend="fpga").native())[2]

def check(key, seed):
    scalars = workloads.scalars("bls12-381", len(engines[key]) - seed, "words", seed)
    assert engines[key].msm(scalars) == optimsm.msm(keys[key], scalars, "cpu")

empty = free_bytes()
keys = [workloads.Bases("bls12-381", size).points(size) for size in (300, 500, 900)]
engines = [optimsm.Engine(points, "fpga") for points in keys]
with ThreadPoolExecutor(3) as pool:
    list(pool.map(check, [0, 1, 2] * 2, range(6)))
assert all(len(engine.stats.devices) == 2 for engine in engines)

before = free_bytes()
engines[1].close()
assert before < free_bytes() < empty
check(0, 7)
check(2, 8)
with pytest.raises(optimsm.DeviceError, match="card 0: it is in use, with another xclbin"):
    optimsm.Engine(keys[0], "fpga", profile="paper")
"""


def test_three_keys_stay_on_two_cards_and_serve_three_threads():
    run = on_cards(2, sys.executable, "-W", "error", "-c", SEVERAL_KEYS)
    assert (run.returncode, run.stderr) == (0, "")


ONE_XCLBIN_AFTER_ANOTHER = """
import optimsm, pytest
from optimsm import workloads

bases = workloads.Bases("bls12-381")
points = bases.points(500)
batch = [workloads.scalars("bls12-381", 500 - 22 * i, "bytes", i) for i in range(20)]
with optimsm.Engine(points, "fpga", window=10) as engine:
    assert engine.msm_batch(batch) == [bases.msm(scalars) for scalars in batch]
with pytest.raises(optimsm.InputError) as traceback_that_lives_on:
    with optimsm.Engine(points, "fpga") as engine:
        engine.msm([0] * 501)
for profile in ("small", "large", "paper", "default"):
    assert optimsm.msm(points, batch[0], "fpga", profile=profile) == bases.msm(batch[0])
"""

INTERRUPTED_WITH_JOBS_QUEUED = """
import signal, optimsm, pytest
from optimsm import workloads

bases = workloads.Bases("bls12-381")
points = bases.points(300)
scalars = workloads.scalars("bls12-381", 300)
signal.signal(signal.SIGALRM, signal.default_int_handler)
with optimsm.Engine(points, "fpga", window=10) as engine, pytest.raises(KeyboardInterrupt):
    signal.setitimer(signal.ITIMER_REAL, 0.5)
    engine.msm_batch([scalars] * 5000)
assert optimsm.msm(points, scalars, "fpga") == bases.msm(scalars)
"""


@pytest.mark.parametrize(
    "script",
    [ONE_XCLBIN_AFTER_ANOTHER, INTERRUPTED_WITH_JOBS_QUEUED],
    ids=["closed", "interrupted"],
)
def test_an_engine_leaves_its_card_fit_for_the_next(script):
    run = on_cards(1, sys.executable, "-W", "error", "-c", script)
    assert (run.returncode, run.stderr) == (0, "")


SELFTEST = ["optimsm", "selftest", "--size", "300", "--window", "10"]


def test_the_selftest_passes_on_sound_cards():
    run = on_cards(2, *SELFTEST)
    *checks, verdict = run.stdout.splitlines()
    assert (run.returncode, verdict) == (0, "2 cards passed"), run.stderr
    assert {line.split(": ")[0] for line in checks} == {"card 0", "card 1", "all cards"}
    assert all(": ok" in line for line in checks)


def test_the_selftest_covers_both_groups_of_a_card():
    run = on_cards(1, "optimsm", "selftest", "--curve", "bn254", "--size", "9", "--window", "10")
    *checks, verdict = run.stdout.splitlines()
    assert (run.returncode, verdict) == (0, "1 card passed"), run.stderr
    *names, last = (line.split(": ")[1] for line in checks)
    in_g1, in_g2 = names[: len(names) // 2], names[len(names) // 2 :]
    assert (in_g2, last) == ([f"{name} in G2" for name in in_g1], "both groups in turn")


def test_a_group_without_a_card_goes_to_the_cpu_only_under_auto(tmp_path):
    problem = write_problem(tmp_path, 3, curve_name="pallas")
    assert "there is no card for pallas" in refusal_of(on_cards(1, *problem.command))
    run = on_cards(1, *problem.command, "--backend", "auto")
    assert (json.loads(run.stdout)["backend"], run.stderr) == ("cpu", "")


def test_the_selftest_names_each_bad_card_and_its_first_failed_check():
    run = on_cards(3, *SELFTEST, faults="0:no-load,1:scalar,2:flip:3")
    assert run.returncode == 3
    assert run.stderr.splitlines()[-1] == "error: the self-test failed on card 0, 1, 2"
    failures = [line for line in run.stdout.splitlines() if "FAILED" in line]
    assert [line.split(": ")[:2] for line in failures] == [
        ["card 0", "handshake"],
        ["card 1", "equal, opposite and infinite points"],
        ["card 2", "equal, opposite and infinite points"],
    ]
    assert failures[1].endswith("differ from those that were sent")


@pytest.mark.parametrize("arguments", [[], ["4"], ["four", "true"], ["-1", "true"], ["", "true"]])
def test_the_script_explains_its_use(arguments):
    run = subprocess.run([SCRIPT, *arguments], capture_output=True, text=True)
    assert (run.returncode, run.stderr.split()[0]) == (2, "usage:")
