"""Fetching conda-forge's packages on a machine without conda."""

import shutil
import subprocess
import sys

import pytest

# The real one crashes at shutdown in some runs on a busy machine. This one always does.
RATTLER = """
import atexit, os, pathlib

class VirtualPackage:
    detect = list

async def solve(channels, specs, virtual_packages):
    if "absent" in specs:
        raise LookupError("no package is named absent")
    return specs

async def install(records, prefix, show_progress):
    pathlib.Path(prefix, "installed").write_text(" ".join(records))
    atexit.register(os._exit, 139)
"""


@pytest.fixture
def get_packages(root, tmp_path):
    """Runs the script with stand-ins for pip and py-rattler."""
    (tmp_path / "stand_in").write_text(RATTLER)
    programs = tmp_path / "bin"
    programs.mkdir()
    for name in ("bash", "head", "install", "rm"):
        (programs / name).symlink_to(shutil.which(name))
    (programs / "python3").write_text(
        f'#!/bin/sh\n[ "$2" = pip ] || exec {sys.executable} "$@"\n'
        "install -D stand_in packages/rattler/rattler.py\n"
    )
    (programs / "python3").chmod(0o755)

    def run(*packages):
        command = [root / "scripts/get-packages", "packages", *packages]
        environment = {"PATH": str(programs)}
        return subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=False
        )

    return run


def test_a_finished_install_does_not_depend_on_pythons_shutdown(get_packages, tmp_path):
    run = get_packages("verilator>=5", "yosys")
    assert (run.returncode, run.stderr) == (0, "")
    assert (tmp_path / "packages/installed").read_text() == "verilator>=5 yosys"


def test_a_failed_install_fails_with_its_cause(get_packages):
    run = get_packages("absent")
    assert run.returncode != 0
    assert "no package is named absent" in run.stderr
