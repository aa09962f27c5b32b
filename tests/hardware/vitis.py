"""A machine with recording stand-ins for AMD's tools, and the netlist that its Vivado sees."""

import json
import os
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

from area.kernel import LEAVES
from codegen.vitis import RTL_KERNEL
from rtl_bench import kernel_sources
from virtual.kernels import ROOT

TOOLS = ("v++", "vivado", "xclbinutil", "emconfigutil")
KERNEL_CELL = f"level0_i/ulp/{RTL_KERNEL}_1/inst/u_kernel"
TIMING_MET = ("setup 0.012 kernel_clock some_reg/D", "hold 0.004 kernel_clock some_reg/D")


@cache
def netlist(curve, profile):
    """Vivado's name for each instance and crossing register. Verilator lints the top on the way."""
    with tempfile.TemporaryDirectory() as folder:
        generate = [sys.executable, ROOT / "scripts" / "generate.py", "card", folder]
        subprocess.run([*generate, "--curve", curve, "--profile", profile], check=True)
        sources = [ROOT / "rtl/lint.vlt", "curve_pkg.sv", "protocol_pkg.sv"]
        sources += kernel_sources(curve, exact=True)
        lint = ["verilator", "--json-only", "-Wall", "--quiet", "--top-module", RTL_KERNEL]
        subprocess.run([*lint, "--Mdir", ".", *sources, f"{RTL_KERNEL}.v"], cwd=folder, check=True)
        tree = json.loads((Path(folder) / f"V{RTL_KERNEL}.tree.json").read_text())
    modules = {module["name"]: module for module in tree["modulesp"]}

    def cells(nodes, prefix):
        for node in nodes:
            path = prefix + node["name"]
            if node["type"] == "CELL":
                yield path
                module = modules[node["modName"]]
                if module["origName"] not in LEAVES:
                    yield from cells(module.get("stmtsp", []), path + "/")
            elif node["type"] == "GENBLOCK":
                yield from cells(node.get("itemsp", []), path + ".")
            elif node["type"] == "VAR" and node["name"] in ("send_q", "receive_q"):
                yield path + "_reg[0]"

    return list(cells(modules[RTL_KERNEL]["stmtsp"], KERNEL_CELL.removesuffix("u_kernel")))


class Vitis:
    """A machine with the stand-ins on its PATH."""

    def __init__(self, folder, cells):
        self.folder = folder
        self.root = ROOT
        (folder / "plugins").mkdir()
        (folder / "cells.txt").write_text("\n".join(cells))
        for tool in TOOLS:
            (folder / tool).symlink_to(Path(__file__).with_name("stand_ins") / "tool.py")

    def make(self, *arguments, paths=TIMING_MET, **variables):
        """Runs make with the stand-ins, and returns the finished process.

        `paths` are the worst timing paths of each check and clock, as stand_ins/vivado.tcl reads
        them.
        """
        for log in ("tools.log", "tcl.log"):
            (self.folder / log).write_text("")
        (self.folder / "paths.txt").write_text("\n".join(paths))
        environment = os.environ | {"PATH": f"{self.folder}:{os.environ['PATH']}", "MAKEFLAGS": ""}
        environment |= {"STAND_IN_FOLDER": str(self.folder), **variables}
        folders = [f"VITIS_OUT={self.folder}", f"PLUGIN_DIR={self.folder}/plugins"]
        command = ["make", "-s", "-C", self.root, *folders, *arguments]
        return subprocess.run(command, env=environment, capture_output=True, text=True)

    def calls(self, tool, flag=None):
        calls = map(json.loads, (self.folder / "tools.log").read_text().splitlines())
        return [call for call in calls if call[0] == tool and flag in (None, *call)]

    def tcl(self, command):
        calls = (line.split("\t") for line in (self.folder / "tcl.log").read_text().splitlines())
        return [call[1:] for call in calls if call[0] == command]

    def slr_of(self, cell):
        """The SLR of the last pblock that was given the cell or one of its parents, or None."""
        for pblock, cells, _ in reversed(self.tcl("add_cells_to_pblock")):
            if any(f"{cell}/".startswith(named.strip("{}") + "/") for named in cells.split()):
                return pblock.removeprefix("pblock_dynamic_")
        return None
