"""The libraries that hold the simulated cards, one for each curve and profile."""

import os
import shutil
import subprocess

import pytest

import optimsm

PLUGINS = optimsm.library_prefix() / "lib/plugins"


def test_a_board_exports_only_its_entry_points(root):
    simulated = list(PLUGINS.glob("liboptimsm_sim*.so"))
    assert simulated
    for board in (*simulated, *root.glob("build/virtual/boards/*.so")):
        listing = ["nm", "--dynamic", "--defined-only", "--format=posix", board]
        symbols = subprocess.check_output(listing, text=True).splitlines()
        assert [line for line in symbols if not line.startswith("optimsm_")] == [], board


@pytest.mark.parametrize("cards", ["1", "2"])
def test_a_board_that_fails_its_first_job_is_an_error(cli, tmp_path, cards):
    wrong = tmp_path / "liboptimsm_sim_bls12-381_default.so"
    shutil.copy(PLUGINS / "liboptimsm_sim_bn254_default.so", wrong)
    points, scalars = tmp_path / "points.bin", tmp_path / "scalars.bin"
    cli("gen", "--size", 4, "--points", points, "--scalars", scalars)
    command = ["optimsm", "msm", points, scalars, "--backend", "sim", "--devices", cards]
    environment = os.environ | {"OPTIMSM_PLUGIN_PATH": str(tmp_path)}
    run = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=60)
    assert run.returncode == 3
    assert "card 0" in run.stderr and "bn254" in run.stderr
