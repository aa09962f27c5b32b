"""Maps the RTL kernel with Yosys, and fails if it breaks a limit of the U55C or its floorplan."""

import argparse
import json
import os
import sys
from pathlib import Path

from rich.console import Console
from rich.progress import Progress

from area import kernel, report, tables, yosys
from codegen.floorplan import Floorplan
from codegen.protocol import PROFILES
from codegen.vitis import sources

KERNEL = "msm_kernel"
PRIMITIVES = [yosys.ROOT / "sim" / "models" / "DSP48E2.sv"]
"""Models of the FPGA's primitives, of which Yosys reads only the ports."""


def parse() -> argparse.Namespace:
    """Parses the command line."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("packages", nargs="+", type=Path, help="the curve's generated packages")
    parser.add_argument("--curve", required=True, help="their curve")
    parser.add_argument("--profile", choices=PROFILES, default="default")
    parser.add_argument("--top", default=KERNEL, help="a module to map alone")
    parser.add_argument("--set", action="append", default=[], metavar="PARAMETER=VALUE")
    parser.add_argument("--without", action="append", default=[], metavar="MODULE")
    parser.add_argument("--out", type=Path, required=True, help="the report, as JSON")
    parser.add_argument("--jobs", type=int, default=1)
    arguments = parser.parse_args()
    if arguments.set and arguments.top == KERNEL:
        parser.error("--set is for a module that --top names: the kernel has its profile's values")
    return arguments


def main() -> None:
    """Writes the report, prints it, and ends with its failures."""
    arguments = parse()
    whole = arguments.top == KERNEL
    floorplan = Floorplan.of(arguments.curve, arguments.profile)
    limits = report.limits_of(arguments.curve, arguments.profile)
    paths = [*arguments.packages, *sources(arguments.curve), *PRIMITIVES]
    files = [os.path.relpath(path, yosys.ROOT) for path in paths]
    settings = [f"Profile={PROFILES[arguments.profile].id}"] if whole else arguments.set
    arguments.out.unlink(missing_ok=True)
    try:
        with Progress(console=Console(stderr=True), transient=True) as bar:
            task = bar.add_task("Mapping the pieces", total=None)
            instances = kernel.instances(
                kernel.Source(arguments.top, files, settings, arguments.without),
                lambda path: whole and floorplan.names(path),
                store=yosys.ROOT / "build" / "synth",
                jobs=max(arguments.jobs, 1),
                progress=lambda done, total: bar.update(task, completed=done, total=total),
            )
    except (yosys.YosysError, ValueError) as error:
        sys.exit(str(error))

    summary: report.Report = {"curve": arguments.curve, "profile": arguments.profile}
    summary |= {"top": arguments.top, "without": arguments.without}
    summary |= {"method": f"estimated by {yosys.version()} for UltraScale+, not placed or routed"}
    if whole:
        summary |= report.of_kernel(instances, floorplan, limits)
    else:
        summary |= report.of_module(instances, limits)
    arguments.out.write_text(json.dumps(summary, indent=2) + "\n", encoding="utf-8")
    tables.show(summary, limits)
    if summary["failures"]:
        sys.exit("\n".join(summary["failures"]))


if __name__ == "__main__":
    main()
