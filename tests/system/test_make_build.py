"""What a target sets up, and what makes `make build` build the host again."""

import os
import subprocess

import pytest


@pytest.mark.parametrize("installed", ["xrt/include/xrt/xrt_kernel.h", "bin/nvcc"])
def test_an_sdk_that_came_after_the_first_build_is_noticed_once(root, tmp_path, installed):
    pip = tmp_path / "venv/bin/python"
    pip.parent.mkdir(parents=True)
    pip.write_text(f'#!/bin/sh\n[ "$2" != pip ] || echo built >>{tmp_path}/builds\n')
    pip.chmod(0o755)
    (tmp_path / "venv/.ready").touch()
    (tmp_path / "build/host").mkdir(parents=True)
    environment = os.environ | {"PATH": f"{tmp_path}/bin:{os.environ['PATH']}", "MAKEFLAGS": ""}
    environment |= {"XILINX_XRT": str(tmp_path / "xrt"), "CUDACXX": ""}

    def builds():
        folders = [f"BUILD={tmp_path}/build", f"VENV={tmp_path}/venv"]
        subprocess.run(["make", "-s", "-C", root, *folders, "host"], env=environment, check=True)
        return (tmp_path / "builds").read_text().count("built")

    assert (builds(), builds()) == (1, 1)
    file = tmp_path / installed
    file.parent.mkdir(parents=True)
    file.touch(0o755)
    os.utime(file, (0, 0))  # as old as a package leaves it
    assert (builds(), builds()) == (2, 2)


@pytest.mark.parametrize("target", ["synth", "test-block", "waves", "lint-python", "format"])
def test_a_target_that_needs_no_host_installs_its_python_packages(root, tmp_path, target):
    folders = [f"BUILD={tmp_path}/build", f"VENV={tmp_path}/venv"]
    make = ["make", "--dry-run", "-C", root, *folders, "BLOCK=fifo", target]
    steps = subprocess.check_output(make, env=os.environ | {"MAKEFLAGS": ""}, text=True)
    assert "pip install --quiet --group dev" in steps
