"""A C program on a server whose first card is busy."""

import subprocess

import pytest

import optimsm
from cards import on_cards
from provers_files import BLS, some_points
from release_tables import RELEASE

pytestmark = pytest.mark.usefixtures("xrt")


def test_a_count_of_devices_means_any_that_are_free(root, tmp_path):
    source, program = root / "tests/host/c_api_table.c", tmp_path / "caller"
    library = optimsm.library_prefix() / "lib"
    linking = [f"-L{library}", f"-Wl,-rpath,{library}", "-loptimsm"]
    subprocess.run(["cc", f"-I{root}/host/include", source, *linking, "-o", program], check=True)
    run = on_cards(2, program, "fpga", RELEASE / "bls12-381.table", "0", faults="0:busy")
    x, y = BLS.msm([1, 2, 3, 4], some_points(BLS, 4))
    assert (run.stdout, run.stderr) == (f"{x:096x}{y:096x}", "")
