"""What verifying adds to a proof with one public value."""

from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import optimsm
import trapdoor
from reference import CURVES

from .circuits import multiples
from .section import Inputs, Section, against, table

PROOFS = 200
TARGET_MILLISECONDS = 5


def stage_times(curve: str) -> list[float]:
    """The seconds of the stage `verifying`, in each of many proofs."""
    circuit, witness = trapdoor.chain(CURVES[curve], 100, public=1)
    times = []
    with TemporaryDirectory() as name:
        zkey = Path(name, "circuit.zkey")
        zkey.write_bytes(trapdoor.zkey(CURVES[curve], circuit, multiples))
        with optimsm.Groth16(zkey, "cpu") as prover:
            for _ in range(PROOFS):
                prover.prove(witness)
                times.append(prover.stats["stages"]["verifying"]["seconds"])
    return times


def measure(_: Inputs) -> dict[str, float]:
    """The median seconds of verifying a proof, by curve."""
    return {curve: median(stage_times(curve)) for curve in ("bn254", "bls12-381")}


def tabulate(data: dict[str, float]) -> str:
    """A table of the milliseconds on each curve."""
    rows = (
        [curve, against(1000 * seconds, TARGET_MILLISECONDS, at_most=True)]
        for curve, seconds in data.items()
    )
    return table(["curve", "milliseconds added to a proof with one public value"], rows)


SECTIONS = {"verifying": Section("Measured on {host}", measure, tabulate)}
