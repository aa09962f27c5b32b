"""Prints a report."""

from collections.abc import Mapping

from rich import box
from rich.console import Console
from rich.table import Table

from codegen import declaration

from .netlist import RESOURCES
from .report import Limits, Report

_HEADINGS = [name.upper() for name in RESOURCES]


def show(report: Report, limits: Limits) -> None:
    """Prints a table of the blocks and, for the whole kernel, one of the SLRs."""
    blocks = _table("block", "SLRs", *_HEADINGS, "carry", "levels", "fan-out")
    for name, block in report["blocks"].items():
        blocks.add_row(name, block.get("slr", "").replace("SLR", ""), *_figures(block))
    blocks.add_section()
    blocks.add_row(report["top"], "", *_figures(report), style="bold")
    blocks.add_row("limit", "", *_figures(limits))
    if "slrs" in report:
        blocks.add_row("the paper (published)", "", *_figures(declaration("u55c")["paper"]))

    console = Console(width=100, markup=False, highlight=False)
    console.print(f"{report['curve']}, profile {report['profile']}: {report['method']}")
    console.print(blocks)
    if "slrs" in report:
        slrs = _table("share, with the HLS kernels", *_HEADINGS)
        for name, slr in report["slrs"].items():
            slrs.add_row(name, *(f"{slr['used'][k]:,} ({slr['share'][k]:.0%})" for k in RESOURCES))
        console.print(slrs)
        for pair, count in report["wires"].items():
            console.print(f"{count:,} wires join {pair}.")
    registered = report["dsp"] - report["unregistered_dsps"]
    console.print(f"A register follows {registered:,} of {report['dsp']:,} DSPs.")


def _table(*headings: str) -> Table:
    table = Table(*headings, box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for column in table.columns[1:]:
        column.justify = "right"
    return table


def _figures(values: Mapping[str, float]) -> list[str]:
    names = (*RESOURCES, "carry_bits", "levels", "fan_out")
    return [f"{values[name]:,}" if name in values else "" for name in names]
