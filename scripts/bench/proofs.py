"""Whole Groth16 proofs on BN254, beside other provers."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from matplotlib.axes import Axes

from . import circuits, contenders, vector_codes
from .section import Inputs, Section, against, bars, milliseconds, table

RESIDENT, ONE_OFF = "resident", "from files"
TARGETS = {
    RESIDENT: {"rapidsnark": 2.2, "taceo-groth16": 2, "ark-circom": 2, "snarkjs": 5},
    ONE_OFF: {"rapidsnark": 1.25, "taceo-groth16": 1, "ark-circom": 1, "snarkjs": 1},
}
"""Our least speed over each other prover's."""
MOST_MEMORY = 2
"""Ours over rapidsnark's, from files."""


def measure(inputs: Inputs) -> dict[str, Any]:
    """Races the provers on each circuit. Ours takes part once for each code."""
    ours = {vector_codes.NAMES[code]: contenders.ours(code) for code in vector_codes.compared()}
    peers = contenders.peers(inputs)
    provers = ours | peers
    races, memory = [], {}
    for title, recipe in circuits.CIRCUITS.items():
        files = circuits.prepared(*recipe)
        with contenders.resident(files, provers) as started:
            races.append((title, RESIDENT, contenders.race(files, started)))
        anew = {name: partial(contenders.one_off, files, each) for name, each in provers.items()}
        races.append((title, ONE_OFF, contenders.race(files, anew)))
        memory[title] = {name: contenders.peak_bytes(files, each) for name, each in provers.items()}
    return {"ours": list(ours), "peers": list(peers), "races": races, "memory": memory}


def tabulate(data: dict[str, Any]) -> str:
    """A table of each prover's time and memory, and one of our speed over each."""
    races, memory = data["races"], data["memory"]
    names = {code: f"ours with {code}" for code in data["ours"]} | {p: p for p in data["peers"]}
    titles = [f"{circuit}, {mode}" for circuit, mode, _ in races]

    def speeds(code: str, peer: str) -> list[str]:
        return [against(times[peer] / times[code], TARGETS[mode][peer]) for _, mode, times in races]

    def peak(name: str, peaks: dict[str, int]) -> str:
        has_target = name in data["ours"] and "rapidsnark" in peaks
        most = MOST_MEMORY * peaks["rapidsnark"] / 2**20 if has_target else None
        return against(peaks[name] / 2**20, most, at_most=True, decimals=0)

    text = table(
        ["milliseconds", *titles],
        ([row, *(milliseconds(times[name]) for *_, times in races)] for name, row in names.items()),
    )
    text += table(
        ["our speed over", *titles],
        ([f"{p}, with {code}", *speeds(code, p)] for p in data["peers"] for code in data["ours"]),
    )
    return text + table(
        ["peak memory from files, MiB", *memory],
        ([row, *(peak(name, peaks) for peaks in memory.values())] for name, row in names.items()),
    )


def plot(data: dict[str, Any], panels: Sequence[Axes]) -> None:
    """Draws our speed over the fastest other prover of each race."""
    (axes,) = panels
    races = [times for *_, times in data["races"]]
    speeds: dict[str, Sequence[float]] = {
        code: [min(times[peer] for peer in data["peers"]) / times[code] for times in races]
        for code in data["ours"]
    }
    bars(axes, [f"{circuit}, {mode}" for circuit, mode, _ in data["races"]], speeds, "%.1f")
    axes.axvline(1, color="black", linewidth=1)
    axes.set_xlabel("the speed of our proof over the fastest other prover's, measured")
    axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, frameon=False)


SECTIONS = {"proofs": Section("Measured on {host}", measure, tabulate, plot)}
