"""Simulated cards of different curves and profiles share a process, and must share nothing else."""

import subprocess

import optimsm


def test_a_board_exports_only_its_entry_points(root):
    simulated = list((optimsm.library_prefix() / "lib/plugins").glob("liboptimsm_sim*.so"))
    assert simulated
    for board in (*simulated, *root.glob("build/virtual/boards/*.so")):
        listing = ["nm", "--dynamic", "--defined-only", "--format=posix", board]
        symbols = subprocess.check_output(listing, text=True).splitlines()
        assert [line for line in symbols if not line.startswith("optimsm_")] == [], board
