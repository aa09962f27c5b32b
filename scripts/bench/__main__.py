"""Measures sections of docs/performance.md, and writes their tables and plots into it."""

import argparse
import json
import os
import sys
from functools import partial
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from optimsm.arguments import thread_count
from optimsm.benchmark import processor

from . import (
    area,
    bindings,
    card,
    card_bn254,
    card_groups,
    cluster,
    conversion,
    g2,
    gnark,
    kernels,
    keys,
    kzg,
    loading,
    proofs,
    quotient,
    ratios,
    serving,
    stages,
    sweeps,
    vector_codes,
    vectors,
    verifying,
    whole,
)
from .section import MISSED, Inputs, Section, without_targets

REPORT = Path(__file__).resolve().parents[2] / "docs" / "performance.md"
SECTIONS: dict[str, Section] = {
    name: section
    for module in (
        *(card, card_groups, card_bn254, whole, conversion, ratios, g2, vectors, kzg, sweeps),
        *(loading, proofs, gnark, stages, quotient, keys, serving, verifying, bindings),
        *(cluster, kernels, area),
    )
    for name, section in module.SECTIONS.items()
}


def host(bound: str | None) -> str:
    """The processor, its instruction set, and how many of its threads this process may use.

    It says so if `bound`, a value of OPTIMSM_VECTOR_CODE, keeps us from that instruction set.
    """
    *narrower, best = vector_codes.present()
    text = f"{thread_count(None)} threads of {processor()} with {vector_codes.NAMES[best]}"
    return f"{text}, our code limited to {vector_codes.NAMES[bound]}" if bound in narrower else text


def measure(section: Section, inputs: Inputs) -> dict[str, Any]:
    """A section's data, with the host that it was measured on."""
    if code := section.vector_code:
        data = vector_codes.under(code, partial(section.measure, inputs))
    else:
        code, data = os.environ.get(vector_codes.VARIABLE), section.measure(inputs)
    return {"host": host(code), "data": data}


def draw(section: Section, data: Any, path: Path) -> None:
    """Saves a section's plot at `path`, with two panels in a row."""
    assert section.plot
    figure = Figure(figsize=(9, section.height), layout="constrained")
    grid = figure.subplots((section.panels + 1) // 2, min(section.panels, 2), squeeze=False)
    for axes in grid.flat:
        axes.grid(alpha=0.3)
        axes.set_axisbelow(True)
        axes.spines[["top", "right"]].set_visible(False)
    section.plot(data, list(grid.flat))
    figure.savefig(path, dpi=100, metadata={"Software": None})


def write(report: Path, name: str, record: dict[str, Any]) -> str:
    """Replaces what stands between the section's two comments, and returns it with its targets."""
    section = SECTIONS[name]
    label = section.label.format(host=record["host"])
    text = f"*{label}. Command: `make bench SECTIONS={name}`.*\n\n"
    if section.plot:
        (report.parent / "plots").mkdir(exist_ok=True)
        draw(section, record["data"], report.parent / "plots" / f"{name}.png")
        text += f"![The figures of this section, plotted](plots/{name}.png)\n\n"
    text += section.tables(record["data"])
    before, opening, rest = report.read_text(encoding="utf-8").partition(f"<!-- {name} -->\n")
    _, closing, after = rest.partition(f"<!-- end of {name} -->\n")
    if not closing:
        raise SystemExit(f"{report} has no pair of comments for the section {name}")
    report.write_text(before + opening + without_targets(text) + closing + after, encoding="utf-8")
    return text


def main() -> None:
    """Measures the sections that the command line names, and writes each as soon as it is done."""
    parser = argparse.ArgumentParser(prog="bench", description=__doc__)
    parser.add_argument("work", type=Path, help="the folder for the peers' drivers and the JSON")
    parser.add_argument("sections", nargs="*", help=f"of {', '.join(SECTIONS)}; all by default")
    parser.add_argument("--kzg-setup", type=Path, help="Ethereum's trusted_setup.txt, for ckzg")
    parser.add_argument("--witness", type=Path, help="a .wtns over BLS12-381's scalars")
    parser.add_argument("--rapidsnark", type=Path, help="its installed program, bin/prover")
    parser.add_argument("--reuse", action="store_true", help="keep figures measured before")
    parser.add_argument("--report", type=Path, default=REPORT)
    arguments = parser.parse_args()
    if unknown := set(arguments.sections) - set(SECTIONS):
        parser.error(f"there is no section {min(unknown)}: choose from {', '.join(SECTIONS)}")

    inputs = Inputs(arguments.work, arguments.kzg_setup, arguments.witness, arguments.rapidsnark)
    inputs.work.mkdir(parents=True, exist_ok=True)
    for name in arguments.sections or SECTIONS:
        kept = inputs.work / f"{name}.json"
        if not (arguments.reuse and kept.exists()):
            if (needed := SECTIONS[name].vector_code) not in (None, *vector_codes.present()):
                print(f"skipping {name}, which is for a processor with {needed}", file=sys.stderr)
                continue
            print(f"measuring {name}", file=sys.stderr)
            record = measure(SECTIONS[name], inputs)
            kept.write_text(json.dumps(record, indent=1), encoding="utf-8")
        text = write(arguments.report, name, json.loads(kept.read_text(encoding="utf-8")))
        print(text, flush=True)
        if MISSED in text:
            print(f"warning: {name} missed a target", file=sys.stderr)


if __name__ == "__main__":
    main()
