"""What a call from Rust or Go costs beside the same call from C, and a proof from Rust."""

import subprocess
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from optimsm import workloads
from optimsm.curves import find_curve

from . import peers
from .race import Entrant, encoded, race
from .section import Inputs, Section, against, milliseconds, table

CURVE, SIZE, TURNS = "bn254", 2**16, 60
DRIVERS = {
    "C": ["c-caller"],
    "Rust": ["rust/release/rust-peers", "optimsm"],
    "Go": ["gnark-peer", "-optimsm"],
}


def measure(inputs: Inputs) -> dict[str, dict[str, float]]:
    """Times one MSM from each language, and a proof from Rust beside ark-groth16's.

    Each language passes scalars in Montgomery form to an engine on `cpu`.
    """
    commands = peers.built(inputs.work, DRIVERS)
    bases, scalars = workloads.Bases(CURVE), workloads.scalars(CURVE, SIZE)
    with TemporaryDirectory() as folder:
        points, plain, stored = (Path(folder, name) for name in ("points", "plain", "stored"))
        peers.write_points(bases.points(SIZE), points)
        np.asarray(scalars).tofile(plain)
        r = find_curve(CURVE).r
        stored.write_bytes(b"".join(((k << 256) % r).to_bytes(32, "little") for k in scalars))
        with peers.started(commands, CURVE, points) as callers:
            entrants: dict[str, Entrant] = {
                name: (partial(ask, stored if name == "C" else plain), encoded(bases.msm(scalars)))
                for name, ask in callers.items()
            }
            data = {"calls": race(entrants, TURNS)}
    if "Rust" in commands:
        seconds = subprocess.check_output([commands["Rust"][0], "groth16"], text=True).split()
        data["proofs"] = dict(zip(("ark-groth16", "ours"), map(float, seconds), strict=True))
    return data


def tabulate(data: dict[str, dict[str, float]]) -> str:
    """A table of each language's time, and one of the proofs if Rust took part."""
    calls = data["calls"]
    text = table(
        ["2^16 scalars on BN254, from", "milliseconds", "time over C's"],
        (
            [k, milliseconds(s), against(s / calls["C"], 1.05, at_most=True)]
            for k, s in calls.items()
        ),
    )
    if proofs := data.get("proofs"):
        speed = against(proofs["ark-groth16"] / proofs["ours"], 2)
        row = ["2^16 constraints on BN254", *map(milliseconds, proofs.values()), speed]
        text += table(["a proof from Rust, milliseconds", *proofs, "our speed over it"], [row])
    return text


SECTIONS = {"bindings": Section("Measured on {host}", measure, tabulate)}
