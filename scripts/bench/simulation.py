"""Checked runs on the simulated card, and the planner's predictions of them."""

import json
import os
import subprocess
import sys
from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict, dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import optimsm
from codegen.protocol import Card
from optimsm import workloads
from reference import CURVES

from .section import CURVE

Record = dict[str, Any]

LOPSIDED = "lopsided"
"""Equal scalars whose 16-bit digits all go to the same adder."""


@dataclass(frozen=True)
class Case:
    """One MSM to simulate. `scalars` is a kind, LOPSIDED, or a file, which also sets the size."""

    log_size: int
    scalars: str = "uniform"
    profile: str = "default"
    devices: int = 1
    memory: int | None = None
    backend: str = "sim"
    split: str = "auto"
    curve: str = CURVE
    seed: int = 0


def scalars_of(case: Case) -> optimsm.Scalars:
    """The scalars of a case, which are the same on every run."""
    if case.scalars in workloads.KINDS:
        return workloads.scalars(case.curve, 2**case.log_size, case.scalars, case.seed)
    if case.scalars == LOPSIDED:
        # The sixteen digits differ, and are all 1 modulo the number of adders.
        step = Card.of(case.curve, case.profile).adders
        low, high = (sum(step * (first + i) + 1 << 16 * i for i in range(8)) for first in (0, 8))
        curve = CURVES[case.curve]
        value = (low + high * (curve.eigenvalue or 0)) % curve.r
        return optimsm.read_scalars(
            value.to_bytes(32) * 2**case.log_size, curve=case.curve, format="be"
        )
    return optimsm.read_scalars(case.scalars, curve=case.curve)


def run_case(case: Case) -> Record:
    """Runs a case, checks its sum, and returns the engine's statistics with the case."""
    scalars, bases = scalars_of(case), workloads.Bases(case.curve)
    with optimsm.Engine(
        bases.points(len(scalars)),
        case.backend,
        profile=case.profile,
        devices=case.devices,
        memory=case.memory,
        split=case.split,
    ) as engine:
        if engine.msm(scalars) != bases.msm(scalars):
            raise SystemExit(f"the simulated card gave a wrong sum for {case}")
    return engine.stats.as_dict() | {"case": asdict(case)}


_records: dict[Case, Record] = {}


def simulate(cases: Iterable[Case]) -> list[Record]:
    """The record of each case, which is run only once.

    Cycles do not depend on the load, so cases run side by side. Each needs a process of its own for
    that, since the engines of one process take turns on its simulated card.
    """
    listed = list(cases)
    longest_first = sorted(set(listed) - _records.keys(), key=lambda case: -case.log_size)
    with ProcessPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        _records.update(zip(longest_first, pool.map(run_case, longest_first), strict=True))
    return [_records[case] for case in listed]


def predict(case: Case) -> Record:
    """The JSON of `optimsm plan` for a case. It is shown the scalars unless they are uniform."""
    command = [sys.executable, "-m", "optimsm", "plan", "--json", f"--curve={case.curve}"]
    command += [f"--profile={case.profile}", f"--devices={case.devices}", f"--split={case.split}"]
    command += [] if case.memory is None else [f"--memory={case.memory}"]
    with TemporaryDirectory() as folder:
        if case.scalars == "uniform":
            command.append(f"--size=2^{case.log_size}")
        else:
            path = Path(folder) / "scalars.txt"
            path.write_text("".join(f"{k}\n" for k in scalars_of(case)), encoding="ascii")
            command.append(f"--scalars={path}")
        return dict(json.loads(subprocess.check_output(command)), case=asdict(case))


def with_predictions(records: list[Record]) -> list[Record]:
    """The records, each with the planner's cycles added under `predicted`."""
    return [r | {"predicted": predict(Case(**r["case"]))["cycles"]} for r in records]
