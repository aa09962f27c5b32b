"""The stress programs, plain and under each sanitizer, and the C interface under ASan."""

import os
import subprocess

import pytest
from programs import build

import optimsm
from reference import CURVES, GROUPS

SANITIZERS = [
    pytest.param("asan", marks=pytest.mark.full),
    pytest.param("tsan", marks=pytest.mark.long),
]
each_variant = pytest.mark.parametrize("variant", ["plain", *SANITIZERS])


def run_cleanly(*command):
    env = os.environ | {"OPTIMSM_PLUGIN_PATH": str(optimsm.library_prefix() / "lib" / "plugins")}
    run = subprocess.run(command, env=env, capture_output=True, text=True)
    # The simulated card's kernels are coroutines, of which ASan gives notice.
    reports = [line for line in run.stderr.splitlines() if "support makecontext" not in line]
    assert (run.returncode, reports) == (0, []), run.stdout
    return run.stdout


@each_variant
def test_threads_shapes_and_cancelling(root, tmp_path, variant):
    assert run_cleanly(build(root, "stress", variant), tmp_path / "table").split() == list(GROUPS)


@each_variant
def test_shares_turns_and_failures_of_devices(root, variant):
    assert run_cleanly(build(root, "stress_devices", variant)) == ""


@each_variant
@pytest.mark.parametrize("check", ["feeding", "cancelling"])
def test_the_threads_that_feed_a_card_with_scalars(root, variant, check):
    assert run_cleanly(build(root, "card_driver", variant), check) == ""


@pytest.mark.full
def test_the_c_interface(root, tmp_path):
    command = [build(root, "c_api_test", "asan"), tmp_path / "table"]
    run = subprocess.run(command, capture_output=True, text=True)
    assert (run.returncode, run.stderr) == (0, "")
    curve = CURVES["bn254"]
    assert run.stdout == "{:064x}{:064x}".format(*curve.multiply(7, curve.generator))
