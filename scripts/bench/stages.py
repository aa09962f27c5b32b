"""Where a proof's time goes, on the CPU alone and with one card.

The card is modelled by running the real prover on the one of replaying_card.cpp. That simulates the
first proof, and for each later one only takes as long as the simulated cycles, PCIe and the
driver's calls are assumed to. All of the host's work is real, from the witness in memory to the
verified proof's JSON.
"""

import os
from functools import partial
from pathlib import Path
from typing import Any

import optimsm
from optimsm.benchmark import timed

from . import circuits, vector_codes
from .section import Inputs, Section, against, milliseconds, table

TURNS = 9
LEAST_GAINS = {"Poseidon": 5, "SHA-256": 3}
LEAST_GAINS_WITH_IFMA = LEAST_GAINS | {"SHA-256": 2.2}


def best_proofs(files: circuits.Files) -> dict[str, Any]:
    """The CPU alone and the CPU with a card prove in turns. Gives the best proof of each."""
    witness = optimsm.read_scalars(files.wtns)

    def run(prover: optimsm.Groth16) -> dict[str, Any]:
        _, seconds = timed(lambda: prover.prove(witness))
        return {"seconds": seconds, "stages": prover.stats["stages"]}

    with optimsm.Groth16(files.zkey, "fpga") as card, optimsm.Groth16(files.zkey, "cpu") as cpu:
        card.prove(witness)
        turns = [{"cpu": run(cpu), "card": run(card)} for _ in range(TURNS)]
    return {k: min((turn[k] for turn in turns), key=lambda run: run["seconds"]) for k in turns[0]}


def measure_one_code(work: Path) -> dict[str, Any]:
    """Gives the best proofs of each circuit. It needs a process of its own."""
    os.environ["OPTIMSM_PLUGIN_PATH"] = str(work / "replaying")
    recipes = circuits.CIRCUITS.items()
    return {title: best_proofs(circuits.prepared(*recipe)) for title, recipe in recipes}


def measure(inputs: Inputs) -> dict[str, Any]:
    """Measures with each instruction set, and gives the figures by its name."""
    return vector_codes.under_each(partial(measure_one_code, inputs.work))


def tabulate(data: dict[str, Any]) -> str:
    """Tables of the stages' shares on the CPU, of the card's sums, and of what the card gains."""
    shares, sums, gains = [], {}, []
    for code, proofs in data.items():
        targets = LEAST_GAINS_WITH_IFMA if "IFMA" in code else LEAST_GAINS
        for title, proof in proofs.items():
            cpu, card, row = proof["cpu"], proof["card"], f"{title}, {code}"
            parts = [stage["seconds"] for stage in cpu["stages"].values()]
            shares.append([row, *(f"{part / sum(parts):.1%}" for part in parts)])
            on_card = {name: stage for name, stage in card["stages"].items() if "cycles" in stage}
            sums[title] = [s["cycles"] / s["clock_mhz"] / 1e6 for s in on_card.values()]
            gain = against(cpu["seconds"] / card["seconds"], targets[title])
            quotient = card["stages"]["quotient"]["seconds"] / card["seconds"]
            times = (milliseconds(each["seconds"]) for each in (cpu, card))
            gains.append([row, *times, gain, f"{quotient:.0%}"])
    clock = f"at an assumed {on_card['h']['clock_mhz']:g} MHz"
    text = table(["share of a proof on the CPU", *cpu["stages"]], shares)
    text += table(
        [f"milliseconds on one card, simulated {clock}", *on_card],
        ([title, *map(milliseconds, seconds)] for title, seconds in sums.items()),
    )
    columns = (
        "the CPU alone, ms",
        "with the card, ms",
        "speed over the CPU alone",
        "the quotient's share",
    )
    return text + table([f"a proof with one card, modelled {clock}", *columns], gains)


SECTIONS = {"stages": Section("The host's work is measured on {host}", measure, tabulate)}
