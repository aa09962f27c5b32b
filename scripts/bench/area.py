"""The section on the RTL kernel's area, from `make synth`."""

import json
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

from matplotlib.axes import Axes

from area.netlist import RESOURCES
from area.report import Report, limits_of
from codegen import declaration
from optimsm.options import PROFILES

from .section import CURVE, Inputs, Section, bars, table

ROOT = Path(__file__).resolve().parents[2]
HEADINGS = [name.upper() for name in RESOURCES]
CARDS = [
    *((CURVE, profile) for profile in PROFILES),
    ("bn254", "default"),
    ("bls12-377", "default"),
]
BY_BLOCK = (CURVE, "bn254")
LIMITED = ((CURVE, "default"), (CURVE, "large"), ("bn254", "default"))
FIGURES = {"carry bits": "carry_bits", "levels": "levels", "fan-out": "fan_out"}


def measure(_: Inputs) -> list[Report]:
    """Runs `make synth` for each of CARDS, and returns the reports, the default card's first."""
    reports = []
    for curve, profile in sorted(CARDS, key=lambda card: card != (CURVE, "default")):
        make = ["make", "--silent", "synth", f"CURVE={curve}", f"PROFILE={profile}"]
        subprocess.run(make, cwd=ROOT, check=True, stdout=subprocess.DEVNULL)
        reports.append(json.loads((ROOT / "build" / "synth.json").read_text(encoding="utf-8")))
    return reports


def counts(area: Mapping[str, float]) -> list[str]:
    """The cells of one row: an area's resources, then its FIGURES."""
    return [f"{area[name]:,}" if name in area else "" for name in (*RESOURCES, *FIGURES.values())]


def title(report: Report) -> str:
    """The curve and the profile of a report, as a row's heading."""
    return f"{report['curve']}, `{report['profile']}`"


def tabulate_blocks(report: Report) -> str:
    """A table of one card's area by block."""
    blocks = (
        [name, block["slr"].replace("SLR", ""), *counts(block)]
        for name, block in report["blocks"].items()
    )
    return table([f"block of {title(report)}", "SLRs", *HEADINGS, *FIGURES], blocks)


def tabulate(reports: list[Report]) -> str:
    """Tables of the area by card, by block on the curves of BY_BLOCK, and by SLR."""
    cards = [[title(report), *counts(report)] for report in reports]
    cards += [
        [f"limit on {curve}, `{profile}`", *counts(limits_of(curve, profile))]
        for curve, profile in LIMITED
    ]
    cards += [["OPTIMSM, published", *counts(declaration("u55c")["paper"])]]
    shown = [r for r in reports if r["profile"] == "default" and r["curve"] in BY_BLOCK]
    slrs = (
        [f"{title(report)}, {name}", *(f"{slr['share'][key]:.0%}" for key in RESOURCES)]
        for report in reports
        if report["profile"] in ("default", "large")
        for name, slr in report["slrs"].items()
    )
    return (
        table(["card", *HEADINGS, *FIGURES], cards)
        + "".join(map(tabulate_blocks, shown))
        + table(["share of the SLR, with the HLS kernels", *HEADINGS], slrs)
    )


def plot(reports: list[Report], panels: Sequence[Axes]) -> None:
    """Draws the LUTs and flip-flops of the default card's blocks, the largest first."""
    (axes,) = panels
    blocks = dict(sorted(reports[0]["blocks"].items(), key=lambda item: -item[1]["lut"]))
    series: dict[str, Sequence[float]] = {
        label: [block[key] / 1000 for block in blocks.values()]
        for label, key in (("LUTs", "lut"), ("flip-flops", "ff"))
    }
    bars(axes, list(blocks), series, "%.0f")
    axes.set_xlabel("thousands in profile default, estimated by Yosys")
    axes.legend()


SECTIONS = {
    "area": Section(
        "Estimated by Yosys for UltraScale+, neither placed nor routed",
        measure,
        tabulate,
        plot,
        height=4.8,
    )
}
