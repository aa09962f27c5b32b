"""Runs commands on virtual cards, each in a process of its own, as XRT must be preloaded."""

import json
import subprocess
from functools import cache

from virtual.kernels import ROOT

SCRIPT = ROOT / "scripts" / "with-virtual-cards"
DEADLINE = 600  # only so that a host that hangs fails its test


@cache
def environment():
    """The variables that with-virtual-cards sets. Caching them saves each test a run of make."""
    listed = subprocess.run([SCRIPT, "1", "env", "-0"], stdout=subprocess.PIPE, check=True).stdout
    return dict(entry.split("=", 1) for entry in listed.decode().split("\0") if entry)


def environment_of(cards, faults="", **variables):
    variables |= {"OPTIMSM_VIRTUAL_CARDS": cards, "OPTIMSM_VIRTUAL_FAULTS": faults}
    return environment() | {name: str(value) for name, value in variables.items()}


def on_cards(cards, *command, **settings):
    return subprocess.run(
        list(map(str, command)),
        env=environment_of(cards, **settings),
        capture_output=True,
        text=True,
        timeout=DEADLINE,
    )


def point_of(run):
    """The result of `optimsm msm --json` on the cards: (x, y), or None at infinity."""
    assert run.returncode == 0, run.stderr
    result = json.loads(run.stdout)
    assert result["backend"] == "fpga"
    if result["x"] is None:
        return None
    x, y = result["x"], result["y"]
    return tuple(tuple(map(int, c)) if isinstance(c, list) else int(c) for c in (x, y))


def refusal_of(run):
    """The last line of a device's failure, which left nothing on standard output."""
    assert (run.returncode, run.stdout) == (3, ""), run.stderr
    return run.stderr.splitlines()[-1]
