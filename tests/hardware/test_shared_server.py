"""Cards that other people use too: listing them, taking the free ones, and leaving them idle."""

import json
import signal
import subprocess
import sys
import time
from contextlib import suppress

import pytest

from cards import DEADLINE, environment, environment_of, on_cards, point_of, refusal_of
from problems import write_problem

pytestmark = pytest.mark.usefixtures("xrt")


@pytest.fixture(scope="module")
def problem(tmp_path_factory):
    return write_problem(tmp_path_factory.mktemp("problem"), 500, scalar_bits=9)


def listed(cards, *flags, **settings):
    run = on_cards(cards, "optimsm", "devices", "--json", *flags, **settings)
    document = json.loads(run.stdout)
    fpga = document["backends"][0]
    assert [card["id"] for card in fpga["cards"]] == list(range(cards))
    return document["auto"], fpga["devices"], [card["state"] for card in fpga["cards"]]


def test_each_card_is_listed_with_its_state_and_none_is_programmed():
    faults = "0:busy,1:no-load,2:locked"
    assert listed(3, faults=faults) == ("fpga", 1, ["busy", "free", "needs a reset"])
    lines = on_cards(3, "optimsm", "devices", faults=faults).stdout.splitlines()
    assert [" ".join(line.split()) for line in lines[:4]] == [
        "fpga 1 card of 3, each with 14.00 GiB for a table",
        "card 0 busy (0000:00:00.0): it is in use by another process",
        "card 1 free (0000:00:01.0): it is not programmed",
        "card 2 needs a reset (0000:00:02.0): its driver has locked it after an aborted job: "
        "run `xrt-smi reset --device 0000:00:02.0`",
    ]


def test_cards_with_no_xclbin_for_the_design():
    other = f"{environment()['OPTIMSM_XCLBIN']}/bls12-381_default.xclbin"
    flags = "--curve", "bn254-g2", "--xclbin", other
    assert listed(2, *flags, faults="0:busy") == ("cpu", 0, ["busy", "no xclbin"])


def test_a_card_that_holds_a_strangers_xclbin():
    ours = f"{environment()['OPTIMSM_XCLBIN']}/bn254_default.xclbin"
    assert listed(1, "--curve", "bn254", "--xclbin", ours, faults="0:busy")[2] == ["unknown"]


@pytest.mark.parametrize("backend", ["fpga", "auto"])
def test_a_count_of_devices_means_any_that_are_free(problem, backend):
    run = on_cards(2, *problem.command, "--backend", backend, "--devices", "1", faults="0:busy")
    assert (point_of(run), run.stderr) == (problem.expected, "")
    assert [card["id"] for card in json.loads(run.stdout)["devices"]] == [1]


def test_a_report_for_people_names_the_card_by_its_id(problem):
    command = [word for word in problem.command if word != "--json"]
    lines = on_cards(2, *command, "--devices", "1", faults="0:busy").stdout.splitlines()
    assert [line.split()[1] for line in lines if line.startswith("card ")] == ["1"]


def test_too_few_free_cards(problem):
    refusal = refusal_of(on_cards(2, *problem.command, "--devices", "2", faults="0:busy"))
    assert refusal.startswith("error: card 0: it is in use")


def test_the_selftest_takes_a_free_card():
    selftest = ["optimsm", "selftest", "--size", "8", "--devices", "1"]
    *checks, verdict = on_cards(2, *selftest, faults="0:busy").stdout.splitlines()
    assert (verdict, {line.split(":")[0] for line in checks}) == ("1 card passed", {"card 1"})


def is_in_mid_msm(marker):
    """Whether a card's marker shows it at work after its first job, which is the handshake."""
    with suppress(FileNotFoundError):
        return marker.read_text() not in ("", "0")
    return False


def stop_in_mid_msm(folder, how):
    """Sends the signal `how` to an MSM that keeps two cards busy, and returns its exit status.

    With no room for a table, each card has some tens of jobs to do.
    """
    flags = ["--window", "10", "--memory", "110KiB", "--split", "points"]
    command = list(map(str, (*write_problem(folder, 8000).command, *flags)))
    settings = environment_of(2, OPTIMSM_VIRTUAL_STATE=folder)
    with subprocess.Popen(command, env=settings, stdout=subprocess.PIPE) as process:
        while not all(is_in_mid_msm(folder / f"card-{card}") for card in (0, 1)):
            assert process.poll() is None
            time.sleep(0.01)
        process.send_signal(how)
        assert process.communicate(timeout=DEADLINE)[0] == b""
    return process.returncode


def test_sigterm_leaves_every_card_idle(tmp_path):
    assert stop_in_mid_msm(tmp_path, signal.SIGTERM) == 128 + signal.SIGTERM
    assert listed(2, OPTIMSM_VIRTUAL_STATE=tmp_path)[2] == ["free", "free"]


def test_sigkill_leaves_cards_that_ask_for_a_reset(problem, tmp_path):
    assert stop_in_mid_msm(tmp_path, signal.SIGKILL) == -signal.SIGKILL
    assert "needs a reset" in listed(2, OPTIMSM_VIRTUAL_STATE=tmp_path)[2]
    (tmp_path / "card-0").unlink(missing_ok=True)
    (tmp_path / "card-1").touch()
    run = on_cards(2, *problem.command, OPTIMSM_VIRTUAL_STATE=tmp_path)
    assert point_of(run) == problem.expected
    assert run.stderr.startswith("warning: card 1: its driver has locked it")


AFTER_A_HANG = """
import signal, optimsm, pytest
from optimsm import workloads

points = workloads.Bases("bls12-381").points(2)
with pytest.raises(optimsm.DeviceError, match="it hung"):
    optimsm.Engine(points, "fpga")
with pytest.raises(optimsm.DeviceError, match="card 0: .* locked it .* `xrt-smi reset --device"):
    optimsm.Engine(points, "fpga")
assert signal.getsignal(signal.SIGTERM) == signal.SIG_DFL
"""


def test_an_abort_locks_the_card():
    run = on_cards(1, sys.executable, "-c", AFTER_A_HANG, faults="0:hang", OPTIMSM_CARD_TIMEOUT=0.2)
    assert (run.returncode, run.stderr) == (0, "")
