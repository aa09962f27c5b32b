"""The first command of the README, on a machine that can run it and on one that cannot."""

import re
import subprocess

import pytest


@pytest.mark.parametrize(
    ("settings", "adders"), [([], 2), (["PROFILE=large"], 3), (["CURVE=bn254"], 4)], ids=str
)
def test_it_prints_the_cycles_of_a_checked_msm(root, settings, adders):
    make = ["flock", root / "build" / "make.lock", "make", "-s", "-C", root, "run", *settings]
    printed = subprocess.check_output(make, text=True)
    rows = dict(re.findall(r"^(\w+) +(.*)", printed, re.MULTILINE))
    assert len(re.findall(r"^ +adder \d +[1-9][\d.]+% accumulating", printed, re.M)) == adders
    assert rows["result"] == rows["expected"]
    assert rows["backend"].startswith("sim") and "verified" in rows
    assert "at an assumed 260 MHz" in rows["cycles"]


def test_all_that_is_missing_is_named_at_once_before_anything_is_set_up(root, tmp_path):
    settings = ["CXX=false", "NEW_PYTHON=/bin/false", f"VENV={tmp_path}/venv"]
    run = subprocess.run(["make", "-s", "-C", root, *settings, "run"], capture_output=True)
    assert run.returncode != 0
    assert re.findall(rb"Ubuntu's (.*)\)", run.stderr) == [b"g++", b"python3-venv", b"python3-dev"]
    assert not (tmp_path / "venv").exists()


@pytest.mark.long
def test_the_waveform_of_an_msm_has_every_cycle_of_both_adders(root):
    make = ["flock", root / "build" / "make.lock", "make", "-s", "-C", root, "waves-msm"]
    printed = subprocess.check_output([*make, "POINTS=8"], text=True)
    cycles = int(re.search(r"([\d,]+) cycles", printed)[1].replace(",", ""))
    waves = (root / "build" / "waves" / "msm.vcd").read_text()
    assert all(f"$scope module gen_adders[{adder}] $end" in waves for adder in (0, 1))
    assert len(re.findall(r"^#\d+$", waves, re.MULTILINE)) > 2 * cycles
