"""The time of a whole proof with one card, as modelled by running the real prover without one.

The backend `fpga` gets the card of replaying_card.cpp. That simulates the first proof, and for each
later one only takes as long as the simulated cycles, PCIe and the driver's calls are assumed to.
All of the host's work is real, from the witness in memory to the verified proof's JSON.
"""

import os
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

import optimsm
from optimsm.benchmark import timed

from .circuits import Files

TURNS = 7


class WithCard(NamedTuple):
    """The best times of a resident key's proof, on the same threads."""

    cpu_seconds: float
    """Measured on the backend `cpu`."""
    card_seconds: float
    """Modelled."""
    stages: dict[str, dict[str, Any]]
    """Of that proof on the card, whose sums have their simulated cycles."""


def with_card(files: Files, work: Path) -> WithCard:
    """Has the CPU alone and the CPU with one card prove in turns."""
    witness = optimsm.read_scalars(files.wtns)

    def run(prover: optimsm.Groth16) -> tuple[float, dict[str, dict[str, Any]]]:
        return timed(lambda: prover.prove(witness))[1], prover.stats["stages"]

    with (
        patch.dict(os.environ, OPTIMSM_PLUGIN_PATH=str(work / "replaying")),
        optimsm.Groth16(files.zkey, "fpga") as card,
        optimsm.Groth16(files.zkey, "cpu") as cpu,
    ):
        card.prove(witness)
        turns = [(run(cpu), run(card)) for _ in range(TURNS)]
    (alone, _), best = (min(runs, key=lambda each: each[0]) for runs in zip(*turns, strict=True))
    return WithCard(alone, *best)
